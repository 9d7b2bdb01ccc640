"""Fitting each method: weights on the members, and factors from another task's predicted class."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES, class_indices
from ohae.models.combined import Combination, Informant, MemberLogits, Rule, member_scores, reweigh
from ohae.models.protocol import Floats
from ohae.papers.ensembles.scores import Labels, Masks, first_best, macro_f1, pair_counts
from ohae.papers.ensembles.search import exact_search, fast_search
from ohae.papers.ensembles.settings import EnsembleSettings


def cooccurrence(records: Sequence[Record], informing: str, task: str) -> NDArray[np.int64]:
    """Rows by the informing task's class, columns by the task's."""
    shape = len(CLASSES[informing]), len(CLASSES[task])
    return pair_counts(class_indices(records, informing), class_indices(records, task), shape)


def computed_factors(counts: NDArray[np.int64], smoothing: float) -> Floats:
    """P(class | informing class). Smoothing keeps an unseen pair possible, since the informant makes mistakes."""
    smoothed = counts + smoothing
    factors: Floats = smoothed / smoothed.sum(axis=1, keepdims=True)
    return factors


def hand_set_factors(cells: Mapping[str, Mapping[str, float]], informing: str, task: str) -> Floats:
    return np.array([[cells.get(given, {}).get(own, 1.0) for own in CLASSES[task]] for given in CLASSES[informing]])


def fit_strength(
    logits: Floats, informing: Labels, factors: Floats, labels: Labels, strengths: Sequence[float]
) -> float:
    """The weakest of the strengths with the best macro-F1. `informing` holds predicted classes."""
    rising = sorted(strengths)
    predictions = (reweigh(logits, informing, factors, strength).argmax(axis=1) for strength in rising)
    return rising[first_best([macro_f1(labels, predicted, logits.shape[1]) for predicted in predictions])]


SHRUNK = "shrunk"
HAND_SET, COMPUTED = "label_distribution_hand_set", "label_distribution_computed"

Fits = list[Combination]
"""One for each subset of the rows."""


class MethodFitter:
    """Holds the labels of its own task only: what it knows of another task is a prediction."""

    def __init__(
        self, task: str, settings: EnsembleSettings, logits: MemberLogits, labels: Labels, subsets: Masks
    ) -> None:
        self._task, self._settings, self._own = task, settings, settings.of(task)
        self._logits, self._labels, self._subsets = logits, labels, subsets
        self._scores = member_scores(logits, self._own.members, task, settings.average)

    def fit_all(self, train: Sequence[Record], informants: Fits) -> dict[str, Fits]:
        """The methods, simplest first. `informants` is the informing task's ensemble, fitted on the same subsets."""
        equal = [1 / len(self._scores)] * len(self._scores)
        weighted = self._weighted()
        methods = {
            "best_single": [self._best_single(rows) for rows in self._subsets],
            "equal": [self._combination(equal)] * len(self._subsets),
            "vote": [self._combination(equal, "vote")] * len(self._subsets),
            "weighted": weighted,
        }
        if informing := self._own.informed_by:
            if self._own.cells:
                factors = hand_set_factors(self._own.cells, informing, self._task)
                methods[HAND_SET] = self._informed(weighted, informants, factors, [1.0])
            factors = computed_factors(cooccurrence(train, informing, self._task), self._settings.smoothing)
            methods[COMPUTED] = self._informed(weighted, informants, factors, self._settings.strengths)
        return methods

    def shrunk(self, searched: Fits, shrinkage: float) -> Fits:
        """Each fit's weights, moved `shrinkage` of the way toward equal ones."""
        members = self._own.members
        return [
            self._combination((1 - shrinkage) * fit.weights.get(name, 0) + shrinkage / len(members) for name in members)
            for fit in searched
        ]

    def _best_single(self, rows: Masks) -> Combination:
        classes = len(CLASSES[self._task])
        f1 = [macro_f1(self._labels[rows], member[rows].argmax(axis=1), classes) for member in self._scores]
        return self._combination(np.eye(len(f1))[first_best(f1)])

    def _weighted(self) -> Fits:
        settings = self._settings
        if fixed := self._own.weights:
            shares = [fixed.get(member, 0) / sum(fixed.values()) for member in self._own.members]
            return [self._combination(shares)] * len(self._subsets)
        if settings.search == "exact":
            found = exact_search(self._scores, self._labels, settings.steps, self._subsets)
        else:
            found = fast_search(self._scores, self._labels, settings.steps, settings.seed, self._subsets)
        return [self._combination(weights) for weights in found]

    def _informed(self, bases: Fits, informants: Fits, factors: Floats, strengths: Sequence[float]) -> Fits:
        fits = []
        for base, other, rows in zip(bases, informants, self._subsets, strict=True):
            logits, informing = base.logits(self._logits)[rows], other.predict(self._logits)[rows]
            strength = fit_strength(logits, informing, factors, self._labels[rows], strengths)
            informant = Informant(combination=other, factors=factors.tolist(), strength=strength)
            fits.append(base.model_copy(update={"informant": informant}))
        return fits

    def _combination(self, weights: Iterable[float], rule: Rule | None = None) -> Combination:
        by_member = dict(zip(self._own.members, map(float, weights), strict=True))
        return Combination(task=self._task, rule=rule or self._settings.average, weights=by_member)
