"""Reducing a model's classes to two: the hateful ones, and the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logsumexp

from ohae.corpora.tables import fold
from ohae.corpora.tasks import BINARY, CLASSES
from ohae.errors import OhaeError
from ohae.models.protocol import Classifier, Floats, Occlusions, Tasks

BINARY_TASKS: Tasks = {BINARY: CLASSES[BINARY]}
_DEFAULT_TASK = "hate"


def hateful_columns(model: str, labels: Sequence[str], hate_labels: Sequence[str], exclusive: bool = True) -> list[int]:
    """Where `hate_labels` are among `labels`. With `exclusive` labels, a text has exactly one of them."""
    known = [fold(label) for label in labels]
    if unknown := [label for label in hate_labels if fold(label) not in known]:
        raise OhaeError(f"{model} has no label {unknown[0]!r}; its labels are {listed(labels)}")
    wanted = {fold(label) for label in hate_labels}
    columns = [column for column, label in enumerate(known) if label in wanted]
    if exclusive and len(columns) == len(labels):
        raise OhaeError(f"every label of {model} is named as hateful, so every score would be 1: leave one out")
    return columns


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names))


def regroup(logits: Floats, hateful: Sequence[int]) -> Floats:
    """Two logits per row, whose softmax adds up the probabilities on each side."""
    sides = np.delete(logits, hateful, axis=1), logits[:, list(hateful)]
    return np.column_stack([logsumexp(side, axis=1) for side in sides])


def from_margins(margins: Floats) -> Floats:
    return np.column_stack([np.zeros_like(margins), margins])


@dataclass(frozen=True)
class Regrouped:
    """One task of a saved model, as a binary classifier."""

    model: Classifier
    task: str
    hateful: list[int]

    @classmethod
    def of(cls, name: str, model: Classifier, hate_labels: Sequence[str] | None, task: str | None) -> Self:
        tasks = list(model.tasks)
        task = task or (_DEFAULT_TASK if _DEFAULT_TASK in tasks else tasks[0])
        if task not in tasks:
            raise OhaeError(f"{name} has no task {task!r}; its tasks are {listed(tasks)}")
        classes = model.tasks[task]
        return cls(model, task, hateful_columns(name, classes, hate_labels or classes[1:]))

    @property
    def tasks(self) -> Tasks:
        return BINARY_TASKS

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        if not texts:
            return {BINARY: np.empty((0, 2))}
        return {BINARY: regroup(self.model.logits(texts, occluded)[self.task], self.hateful)}
