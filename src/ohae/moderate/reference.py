"""The last guard before a site's model is saved: what it does to built-in, model-written texts that nothing learns."""

import csv
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from ohae.errors import OhaeError
from ohae.models.detector import Detector
from ohae.models.levels import log_odds, scores_of
from ohae.models.protocol import Floats
from ohae.moderate.prediction import predict
from ohae.outputs import labels_from
from ohae.tables.verdicts import HARMLESS

_FEWEST_CAUGHT = 5
"""An output that caught fewer had not been firing."""
_LEAST_KEPT = 1 / 4
_MOST_NEWLY_FLAGGED, _MOST_AT_LOWEST = 1 / 4, 1 / 5


@dataclass(frozen=True)
class Firing:
    """How many of the texts that should get a flag do, and how many harmless ones do."""

    caught: int = 0
    false_alarms: int = 0


@dataclass(frozen=True)
class ReferenceCheck:
    before: Mapping[str, Firing]
    after: Mapping[str, Firing]
    """By flag, those of block lists too."""

    @classmethod
    def of(cls, before: Detector | None, after: Detector) -> Self:
        return cls(_firing(before) if before else {}, _firing(after))

    def faults(self) -> Iterator[str]:
        sizes = _sizes()
        for name, now in self.after.items():
            was = self.before.get(name, Firing())
            if was.caught >= _FEWEST_CAUGHT and now.caught < _LEAST_KEPT * was.caught:
                yield f"`{name}` would catch {now.caught} of {sizes[name]} reference texts, not {was.caught}"
            if now.false_alarms - was.false_alarms > _MOST_NEWLY_FLAGGED * sizes[HARMLESS]:
                yield f"`{name}` would flag {now.false_alarms} of {sizes[HARMLESS]} harmless reference texts"

    def refuse_faults(self, advice: str) -> None:
        if faults := list(self.faults()):
            more = f", and {len(faults) - 2} more like these" * (len(faults) > 2)
            raise OhaeError(
                f"nothing was saved, since {' and '.join(faults[:2])}{more}: {advice}, or give --force (force=True)"
            )

    def summary(self) -> str:
        sizes = _sizes()

        def change(name: str, field: str, rows: int) -> list[str]:
            counts = [getattr(each.get(name), field, None) for each in (self.before, self.after)]
            return ["-" if count is None or not rows else f"{count / rows:.1%}" for count in counts]

        rows = [
            [name, *change(name, "caught", sizes[name]), *change(name, "false_alarms", sizes[HARMLESS])]
            for name in self.after
        ]
        table = as_table(["Output", "Recall before", "after", "False alarms before", "after"], rows)
        warnings = [f"Warning: {fault}." for fault in self.faults()]
        return "\n\n".join([f"On {len(_texts()):,} built-in, model-written reference texts:", table, *warnings])


def lowest_thresholds(detector: Detector, usual: Mapping[str, float]) -> Floats:
    """How far these outputs' `usual` thresholds may fall together, and still pass the check with room to spare."""
    margins = detector.margin_table([text for text, holding in _texts().items() if HARMLESS in holding])
    limits = log_odds([*usual.values()])
    excess = (margins[:, list(map(detector.outputs.index, usual))] - limits).max(axis=1)
    return scores_of(limits + min(float(np.quantile(excess, 1 - _MOST_AT_LOWEST)), 0))


def as_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Markdown that also lines up in a terminal. Every column but the first is of figures."""
    first, *widths = (max(map(len, column)) for column in zip(headings, *rows, strict=True))
    lines = [headings, ["-" * first, *("-" * (width - 1) + ":" for width in widths)], *rows]
    return "\n".join(f"| {' | '.join([name.ljust(first), *map(str.rjust, rest, widths)])} |" for name, *rest in lines)


def _firing(detector: Detector) -> dict[str, Firing]:
    found = [(_texts()[each.text], each.flags) for each in predict(detector, list(_texts()))]
    caught = Counter(flag for holding, flags in found for flag in flags if flag in holding)
    false_alarms = Counter(flag for holding, flags in found for flag in flags if HARMLESS in holding)
    return {name: Firing(caught[name], false_alarms[name]) for name in [*detector.outputs, *detector.lists.flags]}


def _sizes() -> Counter[str]:
    return Counter(name for holding in _texts().values() for name in holding)


@cache
def _texts() -> dict[str, set[str]]:
    """Each with the outputs that hold for it, or else `harmless`."""
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as file:
        rows = {row["text"]: labels_from(row["label"]) for row in csv.DictReader(file, dialect="excel-tab")}
    return {text: {name for name, holds in labels.items() if holds} or {HARMLESS} for text, labels in rows.items()}
