"""Thresholds whose false positive rate holds on new texts, from the order of the scores of harmless ones.

Cutting n harmless texts at their k-th highest score flags more than a share p of new ones only if fewer than k of the
n fell in that top share, which is a binomial tail whatever the scores' distribution (Tong, Feng and Li, 2018). Further
cuts of the remaining texts, by any other score, simply add to k (Tukey's equivalent blocks).
"""

import math

import numpy as np

from ohae.models.levels import log_odds, scores_of
from ohae.models.protocol import Floats

CONFIDENCE = 0.95

# A text that is scored again in another batch may differ in its last digits, and must stay under the threshold.
_CLEARANCE = 1e-4
_LEAST_STEP = 1e-12
_SHARE_FOR_OTHER_OUTPUTS = 0.25


def safe_rank(rows: int, max_fpr: float) -> int:
    """The largest k for which a threshold just over the k-th highest score keeps the rate. 0 if none does."""
    counts = np.arange(rows)
    steps = np.log((rows - counts) / (counts + 1)) + math.log(max_fpr / (1 - max_fpr))
    log_chances = rows * math.log1p(-max_fpr) + np.concatenate([[0], np.cumsum(steps)])
    return int(np.count_nonzero(np.cumsum(np.exp(log_chances)) <= 1 - CONFIDENCE))


def rows_needed(max_fpr: float, cuts: int = 1) -> int:
    """The fewest harmless texts that can promise the rate, for one cut or two."""

    def too_few(rows: int) -> bool:
        none = math.exp(rows * math.log1p(-max_fpr))
        return none * (1 + (cuts - 1) * rows * max_fpr / (1 - max_fpr)) > 1 - CONFIDENCE

    low, high = 0, math.ceil(5 / max_fpr)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if too_few(middle) else (low, middle)
    return high


def threshold_for(margins: Floats, max_fpr: float) -> float:
    """One output's threshold. With too few texts it is just over the highest of their scores."""
    return _just_over(np.sort(margins)[-max(safe_rank(len(margins), max_fpr), 1)])


def joint_thresholds(margins: Floats, others: Floats, saved: Floats, max_fpr: float) -> tuple[float, Floats]:
    """Thresholds under which all outputs together keep the rate.

    The main output's `margins` get most of the budget. `others` has a row for each other output, and their `saved`
    thresholds all rise by one amount in log-odds, if they must.
    """
    rank = safe_rank(len(margins), max_fpr)
    for_others = max(int(rank * _SHARE_FOR_OTHER_OUTPUTS), 1)
    for_main = max(rank - for_others, 1)
    order = np.argsort(-margins, kind="stable")
    limits = log_odds(saved)
    excess = np.sort((others[:, order[for_main:]] - limits[:, None]).max(axis=0))[-for_others:]
    if excess.size and excess[0] > -_CLEARANCE:
        saved = np.maximum(saved, [_just_over(limit + excess[0]) for limit in limits])
    return _just_over(margins[order[for_main - 1]]), saved


def _just_over(margin: float) -> float:
    at, over = scores_of(np.array([margin, margin + _CLEARANCE])).tolist()
    return float(min(max(over, round(at + _LEAST_STEP, 12)), 1.0))
