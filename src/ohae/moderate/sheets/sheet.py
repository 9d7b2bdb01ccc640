"""A sheet for a moderator to work from: a table's rows, what the model says of each, and a column for a verdict."""

import marshal
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from pathlib import Path
from typing import IO, Any

from ohae.errors import OhaeError
from ohae.files import naming_failures
from ohae.models.levels import HIDE, KEEP, REVIEW
from ohae.moderate.prediction import Prediction, in_batches, json_lines
from ohae.moderate.sheets.saving import saving_sheet
from ohae.tables import TEXT, Stream, fold
from ohae.tables.problems import naming
from ohae.tables.verdicts import JUDGED_BY, KOREAN, MODEL_VERDICT, VERDICT, choices, in_korean
from ohae.tables.writer import Column, write_csv, write_workbook

LANGUAGES = ("en", "ko")

Found = dict[str, Any]
Scored = tuple[Mapping[str, str], Found]
"""A row's cells, and its prediction's `as_dict`."""

_KOREAN = KOREAN | {
    "action": "조치",
    "flags": "해당 항목",
    "phrases": "문제 표현",
    "masked": "가린 글",
    "decided_by": "적용 목록",
    "comments": "댓글",
    HIDE: "숨김",
    REVIEW: "검토",
    KEEP: "유지",
    "allow": "허용 목록",
    "block": "차단 목록",
}
_URGENCY = {HIDE: 2, REVIEW: 1}


def badness(found: Found) -> tuple[int, bool, float]:
    """The worst row is the greatest: by its action, by whether it is flagged, and by its highest score."""
    return _URGENCY.get(found["action"], 0), bool(found["flags"]), max(found["scores"].values(), default=-1)


def worst_first(rows: Iterable[Scored]) -> Iterator[Scored]:
    """Ties keep their order, and empty texts come last."""
    # This database spills to a temporary file that has no name, so memory stays flat and no kill leaves a comment.
    with naming_failures("the sorted rows to the temporary folder"), closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE scored (action, flagged, score, row)")
        database.executemany(
            "INSERT INTO scored VALUES (?, ?, ?, ?)",
            ((*badness(found), marshal.dumps((dict(cells), found))) for cells, found in rows),
        )
        for (row,) in database.execute("SELECT row FROM scored ORDER BY action DESC, flagged DESC, score DESC, rowid"):
            yield marshal.loads(row)


@dataclass(frozen=True)
class Sheet:
    """Which columns a sheet has. The input's come first, and one that has a name of ours gains the prefix `input_`."""

    outputs: Sequence[str]
    columns: Sequence[str]
    text_column: str
    language: str = "en"
    mask: bool = False
    notes: tuple[str, ...] = ()
    """More keys of each row's prediction, whose values are fixed words."""
    judged_by: str | None = None
    """The language model that gave the verdicts. In place of a prediction, each row then has the key `verdict`,
    which holds a list of a verdict's words in English, and is empty if the model gave none."""

    def __post_init__(self) -> None:
        if self.language not in LANGUAGES:
            raise OhaeError(f"the language must be en or ko, not {self.language!r}")

    def write(self, output: Path | Stream, rows: Iterable[Scored]) -> None:
        """In the format of `output`'s name. A path is written whole or not at all."""
        if isinstance(output, Stream):
            with naming(output.name):
                self._write(output.file, Path(output.name).suffix.lower(), rows)
        else:
            with saving_sheet(output, replaceable=self.judged_by is None) as file, naming(str(output)):
                self._write(file, output.suffix.lower(), rows)

    def _write(self, file: IO[bytes], suffix: str, rows: Iterable[Scored]) -> None:
        if suffix == ".jsonl":
            self._write_json_lines(file, rows)
            return
        added = self._verdict_columns() + ([] if self.judged_by else self._prediction_columns())
        headings = self._input_headings([column.heading for column, _ in added])
        columns = [Column(new, 60 if old == self.text_column else 14) for old, new in headings.items()]
        columns += [column for column, _ in added]
        cells = ([*(own[name] for name in headings), *(cell(found) for _, cell in added)] for own, found in rows)
        if suffix == ".csv":
            write_csv(file, columns, cells)
        else:
            write_workbook(file, columns, cells, self._say("comments"))

    def _verdict_columns(self) -> list[tuple[Column, Callable[[Found], Any]]]:
        def verdict(found: Found) -> str:
            return ", ".join(map(self._name, found.get(VERDICT, ())))

        column = Column(self._say(VERDICT), choices=tuple(map(self._name, choices(self.outputs))))
        if not self.judged_by:
            return [(column, verdict)]
        # The copy shows which verdicts a person has since changed.
        judge = Column(self._say(JUDGED_BY)), lambda found: self.judged_by if found.get(VERDICT) else ""
        return [(column, verdict), judge, (Column(self._say(MODEL_VERDICT)), verdict)]

    def _prediction_columns(self) -> list[tuple[Column, Callable[[Found], Any]]]:
        say = self._say

        def fixed(key: str) -> tuple[Column, Callable[[Found], str]]:
            return Column(say(key)), lambda found: say(found.get(key) or "")

        def score(output: str) -> tuple[Column, Callable[[Found], float | None]]:
            heading = f"{self._name(output)} 점수" if self.language == "ko" else f"{output}_score"
            return Column(heading), lambda found: round(found["scores"][output], 4) if found["scores"] else None

        return [
            fixed("action"),
            (Column(say("flags"), 20), lambda found: ", ".join(map(self._name, found["flags"]))),
            (Column(say("phrases"), 30), _phrases),
            *([(Column(say("masked"), 60), lambda found: found["masked"])] if self.mask else []),
            *map(fixed, self.notes),
            *map(score, self.outputs),
        ]

    def _write_json_lines(self, file: IO[bytes], rows: Iterable[Scored]) -> None:
        """Programs read these, so only the verdict follows the language."""
        verdicts = self._verdict_columns()
        headings = self._input_headings([*(each.name for each in fields(Prediction)), *self.notes])
        if self.text_column == TEXT:
            headings[TEXT] = TEXT
        for batch in in_batches(rows, lambda row: len(row[0][self.text_column])):
            lines = (
                {new: own[old] for old, new in headings.items()}
                | ({} if self.judged_by else found)
                | {column.heading: cell(found) for column, cell in verdicts}
                for own, found in batch
            )
            file.write(json_lines(lines).encode())

    def _input_headings(self, ours: Sequence[str]) -> dict[str, str]:
        read_back = (spelling for name in (VERDICT, JUDGED_BY, MODEL_VERDICT) for spelling in (name, KOREAN[name]))
        reserved = set(map(fold, [*ours, *read_back]))
        taken, headings = reserved | set(map(fold, self.columns)), {}
        for name in self.columns:
            heading = name
            while fold(name) in reserved and fold(heading) in taken:
                heading = f"input_{heading}"
            taken.add(fold(heading))
            headings[name] = heading
        return headings

    def _say(self, word: str) -> str:
        return _KOREAN.get(word, word) if self.language == "ko" else word

    def _name(self, word: str) -> str:
        return in_korean(word) if self.language == "ko" else word


def _phrases(found: Found) -> str:
    return " | ".join(found["text"][span["start"] : span["end"]] for span in found.get("spans", ()))
