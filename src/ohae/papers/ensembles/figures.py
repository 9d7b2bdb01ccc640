"""Several models' figures on one task, with intervals from the same resamples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES, class_indices
from ohae.errors import OhaeError
from ohae.metrics.intervals import BootstrapSettings, Interval, percentile_interval, resamples
from ohae.models.combined import MemberLogits
from ohae.models.protocol import Floats
from ohae.papers.ensembles.f1 import Labels, class_f1, macro_f1, pair_counts


class ClassFigures(TypedDict):
    rows: int
    precision: float
    recall: float
    f1: Interval


class TaskFigures(TypedDict):
    macro_f1: Interval
    difference: Interval
    """In macro-F1, from the reference; paired."""
    classes: dict[str, ClassFigures]
    confusion: list[list[int]]
    """Rows are true classes, columns predicted ones."""


@dataclass(frozen=True)
class ScoredSet:
    """Labelled records, and some models' logits on them."""

    records: Sequence[Record]
    logits: MemberLogits

    def labels(self, task: str) -> Labels:
        return class_indices(self.records, task)

    def predicted(self, model: str, task: str) -> Labels:
        predicted: Labels = self.logits[model][task].argmax(axis=1)
        return predicted

    def macro_f1(self, model: str, task: str) -> float:
        return macro_f1(self.labels(task), self.predicted(model, task), len(CLASSES[task]))


def constant_macro_f1(task: str, train: Labels, labels: Labels) -> float:
    """The floor to read the other figures against: always answering train's commonest class."""
    classes = len(CLASSES[task])
    return macro_f1(labels, np.full_like(labels, np.bincount(train, minlength=classes).argmax()), classes)


def task_figures(
    task: str, labels: Labels, predictions: Mapping[str, Labels], reference: Labels, bootstrap: BootstrapSettings
) -> dict[str, TaskFigures]:
    if not len(labels):
        raise OhaeError(f"there are no labelled rows on which to report {task}")
    drawn = np.array(list(resamples(labels, bootstrap.resamples, np.random.default_rng(bootstrap.seed))))
    # The rows as they are come first, so that a figure and its resamples share one calculation.
    draws = np.vstack([np.arange(len(labels)), drawn])
    classes = CLASSES[task]
    reference_f1 = _class_f1(labels, reference, draws, len(classes)).mean(axis=0)

    figures = {}
    for name, predicted in predictions.items():
        f1 = _class_f1(labels, predicted, draws, len(classes))
        confusion = pair_counts(labels, predicted, (len(classes), len(classes)))
        figures[name] = TaskFigures(
            macro_f1=_interval(f1.mean(axis=0)),
            difference=_interval(f1.mean(axis=0) - reference_f1),
            classes={
                label: ClassFigures(
                    rows=int(confusion[i].sum()),
                    precision=_ratio(confusion[i, i], confusion[:, i].sum()),
                    recall=_ratio(confusion[i, i], confusion[i].sum()),
                    f1=_interval(f1[i]),
                )
                for i, label in enumerate(classes)
            },
            confusion=confusion.tolist(),
        )
    return figures


def _class_f1(labels: Labels, predicted: Labels, draws: Labels, classes: int) -> Floats:
    """By class and resample."""
    each_class = np.arange(classes)[:, None, None]
    actual, chosen = labels[draws] == each_class, predicted[draws] == each_class
    return class_f1((actual & chosen).sum(axis=-1), chosen.sum(axis=-1), actual.sum(axis=-1))


def _interval(by_resample: Floats) -> Interval:
    return percentile_interval(by_resample[0], by_resample[1:])


def _ratio(part: int, whole: int) -> float:
    return float(part / whole) if whole else float("nan")
