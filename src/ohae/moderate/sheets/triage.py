"""A sheet for a moderator to work from: a table's rows, what the model says of each, and a column for a verdict."""

import marshal
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from ohae.errors import OhaeError
from ohae.files import check_output_file, replacing
from ohae.models.detector import Detector
from ohae.moderate.prediction import Prediction, in_batches, json_lines, needs_a_look, predict
from ohae.moderate.sheets.source import Source, open_source
from ohae.moderate.sheets.words import VERDICT_COLUMNS, VERDICTS, score_heading, word
from ohae.moderate.spans.flagged import with_spans
from ohae.outputs import HATE, NOT_HATE
from ohae.progress import counting_rows
from ohae.tables import TEXT, Format, fold, read_table
from ohae.tables.writer import Cells, Column, write_csv, write_workbook

__all__ = ["SUFFIXES", "VERDICTS", "VERDICT_COLUMNS", "Counts", "Sheet", "check_sheet_path", "write_triage"]

SUFFIXES = (".xlsx", ".csv", ".jsonl")

Scored = tuple[Mapping[str, str], dict[str, Any]]
"""A row's cells, and its prediction's `as_dict`."""


@dataclass
class Counts:
    read: int = 0
    flagged: int = 0
    written: int = 0


def write_triage(
    detector: Detector,
    source: Path,
    output: Path,
    *,
    column: str | None = None,
    language: str = "en",
    keep: Sequence[str] | None = None,
    sort: bool = False,
    only_flagged: bool = False,
    mask: bool = False,
    format: Format | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    progress: bool = True,
) -> Counts:
    """Write `output` whole or not at all, in bounded memory. The arguments are those of `Model.triage`."""
    check_sheet_path(output, source)
    counts = Counts()

    def scored(table: Source, columns: Sequence[str]) -> Iterator[Scored]:
        rows = (row.cells for row in table.rows(columns))
        for batch in counting_rows(in_batches(rows, lambda cells: sum(map(len, cells.values()))), progress):
            found = with_spans(detector, predict(detector, [cells[table.text_column] for cells in batch]), mask)
            kept = [pair for pair in zip(batch, found, strict=True) if not only_flagged or needs_a_look(pair[1])]
            counts.read += len(batch)
            counts.flagged += sum(bool(each.flags) for each in found)
            counts.written += len(kept)
            yield from ((cells, prediction.as_dict()) for cells, prediction in kept)

    with open_source(source, column or TEXT, format=format, encoding=encoding, sheet=sheet) as table:
        wanted = [table.text_column, *table.spelt(keep)] if keep else table.columns
        columns = [name for name in table.columns if name in wanted]
        rows = scored(table, columns)
        Sheet(detector, columns, table.text_column, language, mask).write(output, worst_first(rows) if sort else rows)
    return counts


def worst_first(rows: Iterable[Scored]) -> Iterator[Scored]:
    """By falling score. Ties keep their order, and empty texts come last."""
    # A database with no name spills to a temporary file, so memory stays flat.
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE scored (score REAL, row BLOB)")
        database.executemany(
            "INSERT INTO scored VALUES (?, ?)",
            ((said["score"], marshal.dumps((dict(cells), said))) for cells, said in rows),
        )
        for (row,) in database.execute("SELECT row FROM scored ORDER BY score DESC, rowid"):
            yield marshal.loads(row)


def check_sheet_path(output: Path, source: Path) -> None:
    """Refuse, before any work, a name of an unknown kind, and a file whose loss would hurt."""
    if output.suffix.lower() not in SUFFIXES:
        raise OhaeError(f"{output}: a sheet's name ends in .xlsx, .csv or .jsonl")
    check_output_file(output)
    if output.is_file() and source.exists() and output.samefile(source):
        raise OhaeError(f"{output} is the file that is being read: choose another name")
    if output.is_file() and any(_has_verdicts(output, heading) for heading in VERDICT_COLUMNS):
        raise OhaeError(f"{output} holds someone's verdicts: choose another name")


def _has_verdicts(path: Path, heading: str) -> bool:
    # Korean Excel saves CSV as cp949.
    for encoding in ("utf-8", "cp949") if path.suffix.lower() == ".csv" else ("utf-8",):
        try:
            return any(row.cells[heading].strip() for row in read_table(path, [heading], encoding=encoding))
        except OhaeError:
            continue
    return False


@dataclass(frozen=True)
class Sheet:
    """Which columns a sheet has. The input's come first, and one that has a name of ours gains the prefix `input_`."""

    detector: Detector
    columns: Sequence[str]
    text_column: str
    language: str = "en"
    mask: bool = False
    notes: tuple[str, ...] = ()
    """More keys of each row's prediction, whose values are fixed words."""

    def write(self, path: Path, rows: Iterable[Scored]) -> None:
        with replacing(path) as scratch:
            if path.suffix.lower() == ".jsonl":
                self._write_json_lines(scratch, rows)
                return
            added = self._added()
            headings = self._input_headings([column.heading for column, _ in added])
            columns = [Column(new, 60 if old == self.text_column else 14) for old, new in headings.items()]
            columns += [column for column, _ in added]
            cells: Iterable[Cells] = (
                [*(own[name] for name in headings), *(cell(found) for _, cell in added)] for own, found in rows
            )
            if path.suffix.lower() == ".csv":
                write_csv(scratch, columns, cells)
            else:
                write_workbook(scratch, columns, cells, self._word("comments"))

    def _added(self) -> list[tuple[Column, Callable[[dict[str, Any]], str | float | None]]]:
        say = self._word

        def fixed(key: str) -> tuple[Column, Callable[[dict[str, Any]], str]]:
            return Column(say(key)), lambda found: say(found.get(key, ""))

        def score(output: str) -> tuple[Column, Callable[[dict[str, Any]], float | None]]:
            column = Column(score_heading(output, self.language))
            return column, lambda found: round(found["scores"][output], 4) if found["scores"] else None

        return [
            (Column(say("verdict"), choices=(say(HATE), say(NOT_HATE))), lambda _: ""),
            *([fixed("action")] if self.detector.review_threshold is not None else []),
            (Column(say("flags"), 20), lambda found: ", ".join(map(say, found["flags"]))),
            (Column(say("phrases"), 30), _phrases),
            *([(Column(say("masked"), 60), lambda found: found["masked"])] if self.mask else []),
            *([fixed("decided_by")] if self.detector.lists else []),
            *map(fixed, self.notes),
            *map(score, dict.fromkeys([self.detector.output, *self.detector.thresholds])),
        ]

    def _write_json_lines(self, path: Path, rows: Iterable[Scored]) -> None:
        """Programs read these, so only the verdict's key follows the language."""
        verdict = self._word("verdict")
        headings = self._input_headings([*(each.name for each in fields(Prediction)), *self.notes])
        if self.text_column == TEXT:
            headings[TEXT] = TEXT
        with path.open("w", encoding="utf-8", newline="\n") as file:
            for batch in in_batches(rows, lambda row: len(row[1]["text"])):
                lines = (
                    {new: own[old] for old, new in headings.items()} | found | {verdict: ""} for own, found in batch
                )
                file.write(json_lines(lines))

    def _input_headings(self, ours: Sequence[str]) -> dict[str, str]:
        reserved = set(map(fold, [*ours, *VERDICT_COLUMNS]))
        taken, headings = reserved | set(map(fold, self.columns)), {}
        for name in self.columns:
            heading = name
            while fold(name) in reserved and fold(heading) in taken:
                heading = f"input_{heading}"
            taken.add(fold(heading))
            headings[name] = heading
        return headings

    def _word(self, name: str) -> str:
        return word(name, self.language)


def _phrases(found: dict[str, Any]) -> str:
    return " | ".join(found["text"][span["start"] : span["end"]] for span in found["spans"])
