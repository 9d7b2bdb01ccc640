"""Models that give a logit for each class: two for an output, or up to three for one of BEEP!'s tasks.

Only the ensembles read such logits. Everything else sees margins, and a task only through `TaskAsHate`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ohae.errors import OhaeError
from ohae.models.protocol import Floats, Occlusions, Scorer
from ohae.outputs import HATE

Heads = Mapping[str, tuple[str, ...]]
"""Class names by head, in the order of the logits. The first class is the harmless one."""
Answers = Iterable[str] | Heads
"""What a model answers: outputs' names, or heads with their classes."""


def output_classes(output: str) -> tuple[str, str]:
    return f"not_{output}", output


def heads_of(answers: Answers) -> dict[str, tuple[str, ...]]:
    return dict(answers) if isinstance(answers, Mapping) else {name: output_classes(name) for name in answers}


def tasks_among(heads: Heads) -> dict[str, tuple[str, ...]]:
    """The heads that are not outputs."""
    return {name: classes for name, classes in heads.items() if classes != output_classes(name)}


class ClassScorer(ABC):
    heads: Heads

    @abstractmethod
    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        """For each head, a row of class logits per text."""

    @property
    def outputs(self) -> tuple[str, ...]:
        return tuple(self.heads)

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        """The log-odds of any class but the first."""
        logits = self.logits(texts, occluded)
        return np.column_stack([log_odds_of(logits[name], range(1, len(each))) for name, each in self.heads.items()])

    def no_logits(self) -> dict[str, Floats]:
        return {name: np.empty((0, len(classes))) for name, classes in self.heads.items()}


def class_logits(model: Scorer, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
    """Those of any model, so that it can be an ensemble's member."""
    if isinstance(model, ClassScorer):
        return model.logits(texts, occluded)
    return dict(zip(model.outputs, map(two_logits, model.margins(texts, occluded).T), strict=True))


def two_logits(margins: Floats) -> Floats:
    return np.column_stack([np.zeros_like(margins), margins])


def log_odds_of(logits: Floats, columns: Sequence[int]) -> Floats:
    """Of the classes in `columns` together, against the rest."""
    rest = [column for column in range(logits.shape[1]) if column not in columns]
    odds: Floats = np.logaddexp.reduce(logits[:, list(columns)], axis=1) - np.logaddexp.reduce(logits[:, rest], axis=1)
    return odds


@dataclass(frozen=True)
class TaskAsHate:
    """A model of BEEP!'s tasks as a scorer whose one output is the chance of some classes of one task."""

    model: Scorer
    task: str
    hateful: Sequence[int]
    outputs = (HATE,)

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        return log_odds_of(class_logits(self.model, texts, occluded)[self.task], self.hateful)[:, None]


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


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(repr, names))
