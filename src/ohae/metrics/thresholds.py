"""Thresholds whose false positive rate holds on new texts, from the order of the scores of harmless ones.

Cutting n harmless texts at their k-th highest score flags more than a share p of new ones only if fewer than k of the
n fell in that top share, which is a binomial tail whatever the scores' distribution (Tong, Feng and Li, 2018). Further
cuts of the remaining texts, by any other score, simply add to k (Tukey's equivalent blocks).
"""

import math
from bisect import bisect_left
from collections import deque

import numpy as np

from ohae.models.levels import log_odds, scores_of
from ohae.models.protocol import Floats

CONFIDENCE = 0.95

# A text that is scored again in another batch may differ in its last digits, and must stay under the threshold.
_CLEARANCE = 1e-4
_LEAST_STEP = 1e-12


def safe_rank(rows: int, max_fpr: float) -> int:
    """The largest k for which a threshold just over the k-th highest score keeps the rate. 0 if none does."""
    counts = np.arange(rows)
    steps = np.log((rows - counts) / (counts + 1)) + math.log(max_fpr / (1 - max_fpr))
    log_chances = rows * math.log1p(-max_fpr) + np.concatenate([[0], np.cumsum(steps)])
    return int(np.count_nonzero(np.cumsum(np.exp(log_chances)) <= 1 - CONFIDENCE))


def rows_needed(max_fpr: float, cuts: int = 1) -> int:
    """The fewest harmless texts that can promise the rate."""

    def suffice(rows: int) -> bool:
        ways = sum(math.comb(rows, count) * (max_fpr / (1 - max_fpr)) ** count for count in range(cuts))
        return ways * math.exp(rows * math.log1p(-max_fpr)) <= 1 - CONFIDENCE

    return bisect_left(range(math.ceil((3 + 2 * cuts) / max_fpr)), True, key=suffice)


def joint_thresholds(margins: Floats, usual: Floats, leading: int, max_fpr: float) -> tuple[list[float], int]:
    """Thresholds under which several outputs together keep the rate, and the number of cuts that they took.

    `margins` has a column for each output. Those after the first `leading` keep their `usual` thresholds, unless they
    would then spend over half of the budget: they take turns to cut off a text, so only one that flags many must rise.
    The leading ones spend all the rest, and move by one amount in log-odds.
    """
    rank, limits = safe_rank(len(margins), max_fpr), log_odds(usual)
    excess, is_left = margins - limits, np.ones(len(margins), np.bool_)
    risen: dict[int, float] = {}
    turns, spent = deque(range(leading, len(usual))), 0
    while turns and (spent < rank // 2 or turns[0] not in risen):
        output = turns.popleft()
        row = np.where(is_left, excess[:, output], -np.inf).argmax()
        if is_left[row] and excess[row, output] > -_CLEARANCE:
            is_left[row], risen[output], spent = False, _just_over(margins[row, output]), spent + 1
            turns.append(output)
        else:
            risen.pop(output, None)
    rest = np.sort(excess[is_left if is_left.any() else ~is_left, :leading].max(axis=1))
    shift = rest[-min(max(rank - spent, 1), len(rest))]
    others = [risen.get(output, float(usual[output])) for output in range(leading, len(usual))]
    return [_just_over(limit + shift) for limit in limits[:leading]] + others, 1 if spent < rank else spent + 1


def _just_over(margin: float) -> float:
    at, over = scores_of(np.array([margin, margin + _CLEARANCE])).tolist()
    return float(min(max(over, round(at + _LEAST_STEP, 12)), 1.0))
