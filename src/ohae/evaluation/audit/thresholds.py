"""A threshold on scores as a cut on margins."""

import sys

from scipy.special import logit

# `ohae predict` rounds a score to 12 decimals before it compares.
_ROUNDING = 5e-13


def cut_at(threshold: float) -> float:
    """The lowest margin that is flagged. It is finite even for 0 and 1."""
    return float(logit(max(threshold - _ROUNDING, sys.float_info.min)))
