"""For a site with no labels yet: a sheet of the rows that are most worth labelling."""

import heapq
import math
import random
from collections.abc import Iterator
from pathlib import Path

from ohae.errors import OhaeError
from ohae.models.detector import Detector
from ohae.moderate.prediction import in_batches, predict
from ohae.moderate.sheets.saving import check_sheet_path
from ohae.moderate.sheets.triage import sheet_for
from ohae.moderate.spans.flagged import with_spans
from ohae.progress import counting_rows
from ohae.tables import TEXT, Format, open_table
from ohae.tables.verdicts import CHOSEN_AS, RANDOM, UNCERTAIN
from ohae.text.normalise import fingerprint

MAX_ROWS = 100_000

_Cells = dict[str, str]
_LEAST_SCORE = 1e-12


def write_rows_to_label(
    detector: Detector,
    source: Path,
    output: Path,
    *,
    rows: int = 600,
    column: str = TEXT,
    language: str = "en",
    format: Format | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> int:
    """Write `rows` rows at most, and return how many.

    Two thirds are drawn at random, since only those can set a rate. The rest are the different texts that score
    nearest the threshold, which teach a model most. They are shuffled together, so any first part of the sheet serves.
    """
    if type(rows) is not int or not 1 <= rows <= MAX_ROWS:
        raise OhaeError(f"the number of rows to label must be from 1 to {MAX_ROWS:,}, not {rows!r}")
    check_sheet_path(output, source)
    draws = random.Random(0)
    with open_table(source, [column], format=format, encoding=encoding, sheet=sheet) as table:
        layout = sheet_for(detector, table, column, language, notes=(CHOSEN_AS,))
        text = layout.text_column
        every = (row.cells for row in table.rows([text], layout.columns))
        at_random, nearest = _candidates(detector, every, text, rows - rows // 3, rows, draws)
    if not at_random:
        raise OhaeError(f"{source}: the file is empty: no row has a text")
    taken = {fingerprint(cells[text]) for cells in at_random}
    uncertain = [cells for key, cells in nearest.items() if key not in taken][: rows // 3]
    chosen = [(cells, RANDOM) for cells in at_random] + [(cells, UNCERTAIN) for cells in uncertain]
    draws.shuffle(chosen)
    layout.write(
        output,
        (
            (cells, found.as_dict() | {CHOSEN_AS: way})
            for batch in in_batches(chosen, lambda row: len(row[0][text]))
            for (cells, way), found in zip(
                batch, with_spans(detector, predict(detector, [c[text] for c, _ in batch])), strict=True
            )
        ),
    )
    return len(chosen)


def _candidates(
    detector: Detector, rows: Iterator[_Cells], text: str, at_random: int, nearest: int, draws: random.Random
) -> tuple[list[_Cells], dict[str, _Cells]]:
    """In one pass and bounded memory: a uniform sample, and by fingerprint the rows nearest the threshold."""
    sample: list[tuple[float, _Cells]] = []
    near: dict[str, tuple[float, _Cells]] = {}
    limit = _log_odds(detector.threshold)
    for scored in _scored_batches(detector, rows, text):
        sample = heapq.nsmallest(at_random, sample + [(draws.random(), c) for c, _ in scored], key=lambda row: row[0])
        near = {fingerprint(c[text]): (abs(_log_odds(score) - limit), c) for c, score in scored} | near
        near = dict(heapq.nsmallest(nearest, near.items(), key=lambda item: item[1][0]))
    return [cells for _, cells in sample], {key: cells for key, (_, cells) in near.items()}


def _scored_batches(detector: Detector, rows: Iterator[_Cells], text: str) -> Iterator[list[tuple[_Cells, float]]]:
    for batch in counting_rows(in_batches(rows, lambda cells: sum(map(len, cells.values())))):
        found = predict(detector, [cells[text] for cells in batch])
        yield [(cells, each.score) for cells, each in zip(batch, found, strict=True) if each.score is not None]


def _log_odds(score: float) -> float:
    return math.log(max(score, _LEAST_SCORE) / max(1 - score, _LEAST_SCORE))
