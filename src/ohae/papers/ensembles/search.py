"""The search for the weights with the best macro-F1: exact on the whole grid, or fast by climbing."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from ohae.models.combined import blend
from ohae.models.protocol import Floats
from ohae.papers.ensembles.scores import TIE, Labels, Masks, class_f1, first_best
from ohae.papers.ensembles.settings import MAX_GRID_POINTS, grid_points, refuse_large_grid

# Blended scores held at a time: twice as many ran at half the speed, paying for fresh pages in every block.
_BLOCK = 2**15
# A lead that rounding in the blend cannot undo.
_CLEAR_LEAD = 1e-9


class WeightScorer:
    """Blends each row once per vector, however many subsets hold it, so cross-validation costs little more."""

    def __init__(self, scores: Floats, labels: Labels, subsets: Masks | None = None) -> None:
        """`scores` is indexed by member, row and class; `subsets` by subset and row, and defaults to all rows."""
        if subsets is None:
            subsets = np.ones((1, len(labels)), dtype=np.bool_)
        self.members, _, classes = scores.shape
        self.subsets = len(subsets)
        one_hot = np.eye(classes, dtype=np.bool_)
        truth = one_hot[labels].T[:, None] & subsets
        self._actual = truth.sum(axis=-1, keepdims=True)

        # Where every member prefers the same class, so does every blend: those rows are counted once, here.
        choices = scores.argmax(axis=-1)
        ranked = np.sort(scores, axis=-1)
        settled = ((choices == choices[0]) & (ranked[..., -1] - ranked[..., -2] > _CLEAR_LEAD)).all(axis=0)
        settled_as = one_hot[choices[0]].T[:, None] & settled
        self._settled_hits = (settled_as & truth).sum(axis=-1, keepdims=True)
        self._settled_predictions = (settled_as & subsets).sum(axis=-1, keepdims=True)

        self._scores = np.ascontiguousarray(scores[:, ~settled].transpose(0, 2, 1))
        self._truth = _pack(truth[..., ~settled])
        self._subsets = _pack(subsets[None, :, ~settled])

    def __call__(self, weights: Floats) -> Floats:
        """Macro-F1 by subset and row of `weights`."""
        step = max(1, _BLOCK // max(1, self._scores[0].size))
        blocks = [self._predict(weights[start : start + step]) for start in range(0, len(weights), step)]
        predicted = np.concatenate(blocks, axis=1)
        hits = self._settled_hits + _count_shared(self._truth, predicted)
        predictions = self._settled_predictions + _count_shared(self._subsets, predicted)
        f1: Floats = class_f1(hits, predictions, self._actual).mean(axis=0)
        return f1

    def _predict(self, weights: Floats) -> NDArray[np.uint64]:
        """For each class and vector, the set of rows predicted as that class."""
        blended = blend(weights, self._scores).transpose(1, 0, 2)
        # argmax is slow along a short axis. As there, a tie goes to the first class.
        chosen = np.ascontiguousarray(blended == blended.max(axis=0))
        for later in range(1, len(chosen)):
            chosen[later] &= ~chosen[:later].any(axis=0)
        return _pack(chosen)


def _pack(rows: Masks) -> NDArray[np.uint64]:
    """Sets of rows as bits, 64 to a word."""
    packed = np.packbits(rows, axis=-1)
    words = np.zeros((*rows.shape[:-1], 8 * (packed.shape[-1] // 8 + 1)), dtype=np.uint8)
    words[..., : packed.shape[-1]] = packed
    return words.view(np.uint64)


def _count_shared(subsets: NDArray[np.uint64], predicted: NDArray[np.uint64]) -> NDArray[np.int32]:
    """The size of each intersection, by class, subset and vector."""
    counts = np.zeros((len(predicted), subsets.shape[1], predicted.shape[1]), dtype=np.int32)
    for word in range(predicted.shape[-1]):
        counts += np.bitwise_count(subsets[:, :, None, word] & predicted[:, None, :, word])
    return counts


def exact_search(scores: Floats, labels: Labels, steps: int, subsets: Masks | None = None, chunk: int = 1024) -> Floats:
    """The weights with the best macro-F1, a row for each subset. Of equals, the first in depth-first order wins."""
    refuse_large_grid(len(scores), steps)
    scorer = WeightScorer(scores, labels, subsets)
    best = np.zeros((scorer.subsets, scorer.members))
    best_f1 = np.full(scorer.subsets, -1.0)
    for weights in _grid(scorer.members, steps, chunk):
        f1 = scorer(weights)
        for subset in np.flatnonzero(f1.max(axis=1) > best_f1 + TIE):
            index = first_best(f1[subset])
            best[subset], best_f1[subset] = weights[index], f1[subset, index]
    return best


def _grid(members: int, steps: int, chunk: int) -> Iterator[Floats]:
    """Stars and bars: the bars' positions in lexicographic order give the weights in depth-first order."""
    places = steps + members - 1
    positions = combinations(range(places), members - 1)
    while bars := list(islice(positions, chunk)):
        gaps: Floats = np.diff(np.array(bars, dtype=np.float64), axis=1, prepend=-1, append=places)
        yield (gaps - 1) / steps


Shares = NDArray[np.int64]
"""Weights in whole steps of the grid."""

_SAMPLES = 4000
_CLIMBS = 3


def fast_search(scores: Floats, labels: Labels, steps: int, seed: int, subsets: Masks | None = None) -> Floats:
    """Good weights on the grid, a row for each subset, and never worse there than the best single member."""
    if subsets is None:
        subsets = np.ones((1, len(labels)), dtype=np.bool_)
    starts = _starting_points(len(scores), steps, np.random.default_rng(seed))
    found = []
    for rows, f1 in zip(subsets, WeightScorer(scores, labels, subsets)(starts / steps), strict=True):
        scorer = WeightScorer(scores[:, rows], labels[rows])
        promising = np.argsort(-f1, kind="stable")[:_CLIMBS]
        peaks = np.array([_climb(scorer, starts[start], f1[start], steps) for start in promising]) / steps
        found.append(peaks[first_best(scorer(peaks)[0])])
    return np.array(found)


def _starting_points(members: int, steps: int, rng: np.random.Generator) -> Shares:
    """Equal weights, each member alone, and random points that often leave members out, as optima do."""
    equal = np.bincount(np.arange(steps) % members, minlength=members)
    sampled = rng.multinomial(steps, rng.dirichlet(np.full(members, 0.5), _SAMPLES))
    points: Shares = np.vstack([equal, steps * np.eye(members, dtype=np.int64), sampled])
    _, first_seen = np.unique(points, axis=0, return_index=True)
    return points[np.sort(first_seen)]


def _climb(scorer: WeightScorer, point: Shares, height: float, steps: int) -> Shares:
    while len(neighbours := _transfers(point)):
        f1 = scorer(neighbours / steps)[0]
        best = first_best(f1)
        if f1[best] <= height + TIE:
            break
        point, height = neighbours[best], f1[best]
    return point


def _transfers(point: Shares) -> Shares:
    """Every move of 1, 2, 4, … steps, or all it has, from one member to another. Long moves cross F1's plateaus."""
    unit = np.eye(len(point), dtype=np.int64)
    moves = [
        amount * (np.delete(unit, giver, axis=0) - unit[giver])
        for giver, held in enumerate(point.tolist())
        if held
        for amount in sorted({held, *(2**power for power in range(held.bit_length()))})
    ]
    neighbours: Shares = point + np.vstack(moves)
    return neighbours


_MOST_MEMBERS_COMPARED = 4


def fast_search_shortfall(scores: Floats, labels: Labels, steps: int, seed: int) -> dict[str, float] | None:
    """Each search's macro-F1 on the rows that it searched, or None where the exact one would take too long."""
    if len(scores) > _MOST_MEMBERS_COMPARED or grid_points(len(scores), steps) > MAX_GRID_POINTS:
        return None
    found = np.vstack([exact_search(scores, labels, steps), fast_search(scores, labels, steps, seed)])
    exact, fast = WeightScorer(scores, labels)(found)[0].tolist()
    return {"exact": exact, "fast": fast, "shortfall": max(0.0, exact - fast)}


def weight_profiles(scores: Floats, labels: Labels, fitted: Floats, shares: Floats) -> Floats:
    """Macro-F1 by member and share of the weight. The others split the rest as fitted, or equally if they had none."""
    scorer = WeightScorer(scores, labels)
    profiles = []
    for alone in np.eye(len(fitted)):
        others = next(weights for weights in (fitted * (1 - alone), 1 - alone, alone) if weights.any())
        profiles.append(scorer(np.outer(shares, alone) + np.outer(1 - shares, others / others.sum()))[0])
    return np.array(profiles)
