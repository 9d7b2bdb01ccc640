"""The paper's search: every vector of weights on the grid."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from ohae.models.protocol import Floats
from ohae.papers.ensembles.f1 import TIE, Labels, Masks, first_best
from ohae.papers.ensembles.grid_size import refuse_large_grid
from ohae.papers.ensembles.weight_scorer import WeightScorer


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
