"""Figures about the weights that choose nothing: the fast search's shortfall, and F1 along each weight."""

import numpy as np

from ohae.models.protocol import Floats
from ohae.papers.ensembles.exact_search import exact_search
from ohae.papers.ensembles.f1 import Labels
from ohae.papers.ensembles.fast_search import fast_search
from ohae.papers.ensembles.grid_size import MAX_GRID_POINTS, grid_points
from ohae.papers.ensembles.weight_scorer import WeightScorer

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
