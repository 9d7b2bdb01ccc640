"""The threshold for a false-alarm budget: chosen on one half of the rows, and measured on the other."""

import math
from collections.abc import Sequence
from typing import Any

from scipy.special import expit

from ohae.evaluation.audit.material import Scored
from ohae.evaluation.audit.rates import rate_of
from ohae.evaluation.audit.thresholds import cut_at
from ohae.sampling.draws import draw

# With no false alarm in n rows, the Wilson interval ends at z² / (n + z²).
_Z_SQUARED = 3.8415
_FEWEST_HATEFUL = 30
"""With fewer, recall's interval can be wider than a third."""
_DIGITS = range(3, 13)


def threshold_for_budget(
    harmless: Sequence[Scored], hateful: Sequence[Scored], max_fpr: float, seed: int
) -> dict[str, Any]:
    choosing, held_out = _halves(harmless, seed)
    hateful_choosing, hateful_held_out = _halves(hateful, seed)
    threshold = _lowest_threshold(choosing, hateful_choosing, max_fpr) if choosing else math.nan
    cut, found = cut_at(threshold), not math.isnan(threshold)
    needed = math.ceil(_Z_SQUARED * (1 - max_fpr) / max_fpr)
    return {
        "max_fpr": max_fpr,
        "threshold": threshold,
        "chosen_on": len(choosing),
        "fpr": rate_of(margin >= cut for margin in held_out if found),
        "recall": rate_of(margin >= cut for margin in hateful_held_out if found),
        "too_few_harmless": min(len(choosing), len(held_out)) < needed,
        "too_few_hateful": len(hateful_held_out) < _FEWEST_HATEFUL,
        "harmless_needed": 2 * needed,
        "hateful_needed": 2 * _FEWEST_HATEFUL,
    }


def _halves(rows: Sequence[Scored], seed: int) -> tuple[list[float], list[float]]:
    """By document, so that copies of a text stay on one side."""
    halves: tuple[list[float], list[float]] = [], []
    for row in rows:
        halves[draw("budget", seed, row.record.document) < 0.5].append(row.margin)
    return halves


def _lowest_threshold(harmless: Sequence[float], hateful: Sequence[float], max_fpr: float) -> float:
    """Just above the highest score that must pass, in as few digits as lose no other row. NaN if that score is 1."""
    # 0.29 × 100 is a hair below 29 in floating point.
    allowed = min(math.floor(max_fpr * len(harmless) + 1e-9), len(harmless) - 1)
    passing = sorted(harmless, reverse=True)[allowed]
    next_up = min((margin for margin in [*harmless, *hateful] if margin > passing), default=math.inf)
    for digits in _DIGITS:
        steps = math.floor(expit(passing) * 10**digits) + 1
        if steps <= 10**digits and cut_at(steps / 10**digits) <= passing:
            steps += 1
        threshold = steps / 10**digits
        if threshold <= 1 and cut_at(threshold) <= next_up:
            break
    return float(threshold) if threshold <= 1 else math.nan
