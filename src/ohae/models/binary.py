"""Reducing a model's classes to two for each output: the flagged ones, and the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ohae.errors import OhaeError
from ohae.models.outputs import Output
from ohae.models.protocol import Classifier, Floats, Occlusions, Tasks
from ohae.models.saved import Manifest
from ohae.outputs import HATE, output_of, task_of, tasks_of

HATE_ONLY: Tasks = tasks_of([HATE])
_BEEP_HATE_TASK = "hate"


def hateful_columns(model: str, labels: Sequence[str], hate_labels: Sequence[str], exclusive: bool = True) -> list[int]:
    """Where `hate_labels` are among `labels`. With `exclusive` labels, a text has exactly one of them."""
    from ohae.tables import fold  # Most models are opened with no label named.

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
    return np.column_stack([np.logaddexp.reduce(side, axis=1) for side in sides])


def from_margins(margins: Floats) -> Floats:
    return np.column_stack([np.zeros_like(margins), margins])


@dataclass(frozen=True)
class Head:
    """Where an output's score comes from: the calibrated probability of some classes of a task."""

    task: str
    flagged: list[int]
    settings: Output

    def offsets(self, classes: int) -> Floats:
        """What calibration adds to each class's logit, once it has multiplied them by the slope."""
        return np.where(np.arange(classes) > 0, self.settings.intercept, 0.0)

    def two_logits(self, logits: Mapping[str, Floats]) -> Floats:
        raw = logits[self.task]
        return regroup(self.settings.slope * raw + self.offsets(raw.shape[1]), self.flagged)


@dataclass(frozen=True)
class Regrouped:
    """A saved model as a classifier with one calibrated two-class task for each output."""

    model: Classifier
    heads: dict[str, Head]
    """By output."""
    output: str
    """The one that was asked for."""

    @classmethod
    def of(
        cls, name: str, model: Classifier, manifest: Manifest, hate_labels: Sequence[str] | None, task: str | None
    ) -> Self:
        """`task` names a task or else an output. A task that is no output's, such as BEEP!'s, stands for `hate`."""
        task = _chosen_task(name, list(model.tasks), task)
        classes = model.tasks[task]
        flagged = hateful_columns(name, classes, hate_labels) if hate_labels else list(range(1, len(classes)))
        if (output := output_of(task)) is None:
            return cls(model, {HATE: Head(task, flagged, Output(threshold=manifest.threshold))}, HATE)
        heads = {
            each: Head(task_of(each), flagged if each == output else [1], manifest.output(each))
            for each in manifest.output_names
        }
        return cls(model, heads, output)

    @property
    def tasks(self) -> Tasks:
        return tasks_of(self.heads)

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        if not texts:
            return {task: np.empty((0, 2)) for task in self.tasks}
        logits = self.model.logits(texts, occluded)
        return {task_of(output): head.two_logits(logits) for output, head in self.heads.items()}

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        """A row of calibrated log-odds for each head. For one text, `logits` can cost more than the model does."""
        if not texts or self._calibration is None:
            return np.array([pair[:, 1] - pair[:, 0] for pair in self.logits(texts, occluded).values()])
        logits = self.model.logits(texts, occluded)
        pairs = np.array([logits[head.task] for head in self.heads.values()], dtype=np.float64)
        slopes, intercepts = self._calibration
        margins: Floats = slopes * (pairs[..., 1] - pairs[..., 0]) + intercepts
        return margins

    @cached_property
    def _calibration(self) -> Floats | None:
        """A column of slopes and one of intercepts, if every head flags the second of two classes."""
        heads = self.heads.values()
        if any(head.flagged != [1] or len(self.model.tasks[head.task]) > 2 for head in heads):
            return None
        return np.array([[[head.settings.slope] for head in heads], [[head.settings.intercept] for head in heads]])


def _chosen_task(model: str, tasks: Sequence[str], name: str | None) -> str:
    candidates = [name, task_of(name)] if name else [_BEEP_HATE_TASK, task_of(HATE), tasks[0]]
    if found := [task for task in candidates if task in tasks]:
        return found[0]
    choices = list(dict.fromkeys(output_of(task) or task for task in tasks))
    raise OhaeError(f"{model} has no task or output {name!r}; it has {listed(choices)}")
