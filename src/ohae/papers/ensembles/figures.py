"""Several models' figures on one task, with intervals from the same resamples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypedDict, get_args

import numpy as np

from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES, BeepTask, class_indices
from ohae.errors import OhaeError
from ohae.metrics.intervals import BootstrapSettings, Interval, percentile_interval, resamples
from ohae.models.combined import MemberLogits, member_scores
from ohae.models.protocol import Floats
from ohae.papers.ensembles.fitting import SHRUNK, cooccurrence
from ohae.papers.ensembles.scores import Labels, class_f1, macro_f1, pair_counts
from ohae.papers.ensembles.search import fast_search_shortfall, weight_profiles
from ohae.papers.ensembles.selection import Selection
from ohae.papers.ensembles.settings import EnsembleSettings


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


PROFILE_SHARES = np.linspace(0, 1, 101, dtype=np.float64)


@dataclass(frozen=True)
class TaskResults:
    selection: Selection
    members: dict[str, TaskFigures]
    """On dev, as are `methods` and `constant`. Differences are from the best single member."""
    methods: dict[str, TaskFigures]
    constant: float
    members_on_valid: dict[str, float]
    profiles: dict[str, Floats]
    """For valid and dev: macro-F1 by member and by each of `PROFILE_SHARES`."""
    searches: dict[str, float] | None
    cooccurrence: dict[str, list[list[int]]]
    """For each other task: rows of train, by its class and then this task's."""

    @classmethod
    def of(
        cls,
        selection: Selection,
        train: Sequence[Record],
        valid: ScoredSet,
        dev: ScoredSet,
        settings: EnsembleSettings,
        bootstrap: BootstrapSettings,
    ) -> Self:
        """`valid` and `dev` hold the members' logits, the informing tasks' members included."""
        task, members = selection.task, selection.members
        by_member = {member: dev.predicted(member, task) for member in members}
        by_method = {name: method.combination.predict(dev.logits) for name, method in selection.methods.items()}
        reference = by_member[selection.best_member]
        fitted = np.array([selection.searched_weights.get(member, 0.0) for member in members])
        sets = {
            name: (member_scores(scored.logits, members, task, settings.average), scored.labels(task))
            for name, scored in {"valid": valid, "dev": dev}.items()
        }
        return cls(
            selection,
            members=task_figures(task, dev.labels(task), by_member, reference, bootstrap),
            methods=task_figures(task, dev.labels(task), by_method, reference, bootstrap),
            constant=constant_macro_f1(task, class_indices(train, task), dev.labels(task)),
            members_on_valid={member: valid.macro_f1(member, task) for member in members},
            profiles={name: weight_profiles(*scored, fitted, PROFILE_SHARES) for name, scored in sets.items()},
            searches=fast_search_shortfall(*sets["valid"], settings.steps, settings.seed),
            cooccurrence={
                other: cooccurrence(train, other, task).tolist() for other in get_args(BeepTask) if other != task
            },
        )

    def headline(self) -> dict[str, object]:
        return {key: self.methods[name]["macro_f1"]["value"] for key, name in self.selection.headline.items()}

    def details(self) -> dict[str, object]:
        return {
            "classes": CLASSES[self.selection.task],
            "reference": self.selection.best_member,
            "constant": self.constant,
            "members": self.members,
            "methods": self.methods,
            "cooccurrence": self.cooccurrence,
        }

    def weights(self) -> dict[str, object]:
        methods = self.selection.methods
        return {
            "selected_method": self.selection.selected,
            "shrinkage": methods[SHRUNK].shrinkage if SHRUNK in methods else None,
            "searches_on_valid": self.searches,
            "methods": {name: method.combination.model_dump(exclude_none=True) for name, method in methods.items()},
        }
