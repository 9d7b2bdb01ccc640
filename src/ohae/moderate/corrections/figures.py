"""The rows that `ohae train` holds out, and the figures that it prints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ohae.corpora.draws import draw
from ohae.metrics.rates import Flags, auc_of
from ohae.models.detector import Detector
from ohae.models.levels import scores_of
from ohae.models.protocol import Floats
from ohae.moderate.reference import as_table
from ohae.tables.labelled import LabelledText


def held_out(rows: Sequence[LabelledText], output: str, share: float, seed: int) -> Flags:
    """At most `share` of each class's texts, and of those whose label does not say. Copies of a text stay together."""
    documents = [row.document for row in rows]
    classes = {document: row.labels.get(output) for document, row in zip(documents, rows, strict=True)}
    chosen: set[str] = set()
    for label in (False, True, None):
        own = sorted((name for name, its in classes.items() if its == label), key=lambda name: draw(seed, name))
        chosen.update(own[: int(share * len(own) + 1e-9)])
    return np.array([document in chosen for document in documents])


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


_HEADINGS = {"auc": "AUC", "accuracy": "Accuracy", "recall": "Recall", "false_positive_rate": "False alarms"}


def figures_of(detector: Detector, rows: Sequence[LabelledText]) -> dict[str, Figures]:
    """For each output that the rows speak of, by its own score and threshold."""
    scores, found = scores_of(detector.margin_table([row.text for row in rows])), {}
    for column, (name, threshold) in enumerate(detector.thresholds.items()):
        if known := {at: row.labels[name] for at, row in enumerate(rows) if name in row.labels}:
            found[name] = Figures.of(np.array([*known.values()]), scores[[*known], column], threshold)
    return found


def comparison(before: Mapping[str, Figures], after: Mapping[str, Figures], task: str) -> str:
    """Of `task`, and of each output that holds for some row or flags one."""

    def cells(name: str, figure: str) -> str:
        values = (getattr(each.get(name), figure, None) for each in (before, after))
        return " > ".join("    -" if value is None else f"{value:.3f}" for value in values)

    def is_shown(name: str) -> bool:
        return name == task or after[name].recall is not None or (name in before and before[name].accuracy < 1)

    rows = [
        [name, f"{after[name].rows:,}", *(cells(name, each) for each in _HEADINGS)] for name in after if is_shown(name)
    ]
    return as_table(["Before > after", "Rows", *_HEADINGS.values()], rows)
