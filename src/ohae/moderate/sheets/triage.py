"""Scoring a whole table into a sheet."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ohae.models.detector import Detector
from ohae.moderate.prediction import Prediction, in_batches, needs_a_look, predict
from ohae.moderate.sheets.saving import check_sheet_path
from ohae.moderate.sheets.sheet import Scored, Sheet, worst_first
from ohae.moderate.spans.flagged import with_spans
from ohae.progress import counting_rows
from ohae.tables import TEXT, Format, Row, Source, Stream, open_table
from ohae.tables.cells import spelt
from ohae.tables.problems import RowWarning, naming
from ohae.tables.reader import Table

Scoring = Callable[[Iterable[list[str]]], Iterator[list[Prediction]]]
"""From batches of texts to their predictions, with spans."""


@dataclass
class Counts:
    read: int = 0
    flagged: int = 0
    written: int = 0
    warnings: list[RowWarning] = field(default_factory=list)


def write_triage(
    detector: Detector,
    source: Source,
    output: Path | Stream,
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
    score: Scoring | None = None,
    watch: Callable[[Sequence[Row], Sequence[Prediction]], None] | None = None,
) -> Counts:
    """Write `output` whole or not at all, in bounded memory. The arguments are those of `Model.triage`.

    `score` takes the detector's place, to share the work out. `watch` sees each batch once it is scored, and may stop
    the work by raising.
    """
    if isinstance(output, Path):
        check_sheet_path(output, source)
    counts = Counts()

    def scored(table: Table, layout: Sheet) -> Iterator[Scored]:
        rows = table.rows([layout.text_column], layout.columns)
        waiting: deque[list[Row]] = deque()  # The scoring may read some batches ahead.

        def texts() -> Iterator[list[str]]:
            for batch in counting_rows(in_batches(rows, lambda row: sum(map(len, row.cells.values()))), progress):
                waiting.append(batch)
                yield [row.cells[layout.text_column] for row in batch]

        for found in score(texts()) if score else (with_spans(detector, predict(detector, t), mask) for t in texts()):
            batch = waiting.popleft()
            if watch:
                watch(batch, found)
            kept = [pair for pair in zip(batch, found, strict=True) if not only_flagged or needs_a_look(pair[1])]
            counts.read += len(batch)
            counts.flagged += sum(bool(each.flags) for each in found)
            counts.written += len(kept)
            yield from ((row.cells, prediction.as_dict()) for row, prediction in kept)

    with open_table(source, [column or TEXT], format=format, encoding=encoding, sheet=sheet) as table:
        layout = sheet_for(detector, table, column or TEXT, language, keep=keep, mask=mask)
        rows = scored(table, layout)
        layout.write(output, worst_first(rows) if sort else rows)
    counts.warnings = list(table.warnings.values())
    return counts


def sheet_for(
    detector: Detector,
    table: Table,
    column: str,
    language: str,
    *,
    keep: Sequence[str] | None = None,
    mask: bool = False,
    notes: tuple[str, ...] = (),
) -> Sheet:
    """The sheet that carries the table's columns, or only those to `keep`, and has a score for every output."""
    with naming(table.name):
        text_column = spelt(table.columns, column)
    # A path into JSON need not be among the columns. Reading the rows refuses a name that the table lacks.
    kept = [text_column, *(table.find(name) or name for name in keep)] if keep else table.columns
    columns = [name for name in dict.fromkeys([*table.columns, *kept]) if name in kept]
    outputs = list(dict.fromkeys([detector.output, *detector.thresholds]))
    return Sheet(outputs, columns, text_column, language, mask, ("decided_by",) * bool(detector.lists) + notes)
