"""For a site with no labels yet: a sheet of the rows that are most worth labelling."""

import heapq
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ohae.errors import OhaeError
from ohae.models.detector import Detector
from ohae.models.levels import log_odds
from ohae.moderate.lists import listed_table
from ohae.moderate.prediction import has_content, in_batches, predict
from ohae.moderate.sheets.saving import check_sheet_path
from ohae.moderate.sheets.triage import sheet_for
from ohae.moderate.spans.flagged import with_spans
from ohae.outputs import HATE, parents_among
from ohae.progress import counting_rows
from ohae.tables import TEXT, Format, open_table
from ohae.tables.verdicts import CHOSEN_AS, RANDOM, UNCERTAIN
from ohae.text.normalise import fingerprint

MAX_ROWS = 100_000

_Cells = dict[str, str]
_RUN = 3
"""A text is a near copy of others if they hold over three quarters of its runs of this many letters."""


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

    Two thirds are drawn at random, since only those can set a rate. The rest teach a model most: they score
    nearest a threshold, and are unlike one another. They are shuffled together, so any first part of the sheet serves.
    """
    if type(rows) is not int or not 1 <= rows <= MAX_ROWS:
        raise OhaeError(f"the number of rows to label must be from 1 to {MAX_ROWS:,}, not {rows!r}")
    check_sheet_path(output, source)
    draws = random.Random(0)
    with open_table(source, [column], format=format, encoding=encoding, sheet=sheet) as table:
        layout = sheet_for(detector, table, column, language, notes=(CHOSEN_AS,))
        text = layout.text_column
        every = (row.cells for row in table.rows([text], layout.columns))
        at_random, nearest = _candidates(detector, every, text, rows - rows // 3, 2 * rows, draws)
    if not at_random:
        raise OhaeError(f"{source}: the file is empty: no row has a text")
    uncertain = _varied(nearest, text, at_random, rows // 3)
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
) -> tuple[list[_Cells], list[_Cells]]:
    """In one pass and bounded memory: a uniform sample, and the different texts nearest a threshold, in that order."""
    chosen, children = detector.output, parents_among(detector.outputs)
    columns = [
        at for at, name in enumerate(detector.outputs) if name == chosen or (chosen == HATE and name not in children)
    ]
    limits = log_odds([*detector.thresholds.values()])
    sample: list[tuple[float, _Cells]] = []
    near: dict[str, tuple[float, _Cells]] = {}
    filled = (cells for cells in rows if has_content(cells[text]))
    for batch in counting_rows(in_batches(filled, lambda cells: sum(map(len, cells.values())))):
        distances = np.abs(listed_table(detector, [cells[text] for cells in batch]) - limits)[:, columns].min(axis=1)
        sample = heapq.nsmallest(at_random, sample + [(draws.random(), c) for c in batch], key=lambda row: row[0])
        near = {fingerprint(c[text]): (distance, c) for c, distance in zip(batch, distances, strict=True)} | near
        near = dict(heapq.nsmallest(nearest, near.items(), key=lambda item: item[1][0]))
    return [cells for _, cells in sample], [cells for _, cells in near.values()]


def _varied(rows: Iterable[_Cells], text: str, taken: Iterable[_Cells], count: int) -> list[_Cells]:
    """The first rows that are not `taken`. Near copies of those, or of earlier rows, come last."""
    keys = {fingerprint(cells[text]) for cells in taken}
    seen = {run for key in keys for run in _runs(key)}
    fresh, copies = list[_Cells](), list[_Cells]()
    for cells in rows:
        if (key := fingerprint(cells[text])) not in keys:
            runs = _runs(key)
            (copies if 4 * len(runs & seen) > 3 * len(runs) else fresh).append(cells)
            seen |= runs
    return [*fresh, *copies][:count]


def _runs(letters: str) -> set[str]:
    return {letters[start : start + _RUN] for start in range(max(len(letters) - _RUN, 0) + 1)}
