"""The rows that `ohae train` holds out, and the figures that it prints."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ohae.corpora.draws import draw
from ohae.corpora.records import Record
from ohae.metrics.rates import auc_of
from ohae.models.protocol import Floats

Flags = NDArray[np.bool_]


def held_out(records: Sequence[Record], output: str, share: float, seed: int) -> Flags:
    """At most `share` of each class's texts. Copies of a text stay together."""
    classes = {record.document: record.labels[output] for record in records}
    chosen: set[str] = set()
    for label in (False, True):
        documents = sorted((name for name, its in classes.items() if its == label), key=lambda name: draw(seed, name))
        chosen.update(documents[: int(share * len(documents) + 1e-9)])
    return np.array([record.document in chosen for record in records])


@dataclass(frozen=True)
class Figures:
    """How a model does on some labelled rows. A figure is None if it needs a class that the rows lack."""

    rows: int
    accuracy: float
    recall: float | None
    false_positive_rate: float | None
    auc: float | None

    @classmethod
    def of(cls, labels: Flags, scores: Floats, threshold: float) -> Self:
        """`labels` and `scores` are of one or more rows. A score at or over `threshold` is flagged."""
        positive, negative = scores[labels], scores[~labels]
        return cls(
            len(labels),
            float(np.mean((scores >= threshold) == labels)),
            float(np.mean(positive >= threshold)) if len(positive) else None,
            float(np.mean(negative >= threshold)) if len(negative) else None,
            auc_of(labels, scores) if len(positive) and len(negative) else None,
        )


_HEADINGS = {"auc": "AUC", "accuracy": "Accuracy", "recall": "Recall", "false_positive_rate": "False positive rate"}


def comparison(before: Figures | None, after: Figures) -> str:
    """A Markdown table that also lines up in a terminal."""

    def cell(figures: Figures | None, name: str) -> str:
        value = getattr(figures, name, None)
        return "-" if value is None else f"{value:.3f}"

    rows = [(f"{after.rows:,} held out", "Before", "After"), ("-" * 19, "-----:", "-----:")]
    rows += [(heading, cell(before, name), cell(after, name)) for name, heading in _HEADINGS.items()]
    return "\n".join(f"| {name:<19} | {first:>6} | {second:>6} |" for name, first, second in rows)
