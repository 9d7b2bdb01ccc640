"""A search for more members than the grid can bear: sample the grid, then climb from the best points."""

import numpy as np
from numpy.typing import NDArray

from ohae.models.protocol import Floats
from ohae.papers.ensembles.f1 import TIE, Labels, Masks, first_best
from ohae.papers.ensembles.weight_scorer import WeightScorer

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
