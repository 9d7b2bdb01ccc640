"""Asking a model for margins and flags, with the same verdicts as `ohae predict`."""

import sys
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import logit
from tqdm import tqdm

from ohae.metrics.rates import Flags
from ohae.models.detector import Detector
from ohae.moderate.lists import listed_margins
from ohae.moderate.prediction import predict
from ohae.outputs import HATE

# `ohae predict` rounds a score to 12 decimals before it compares.
_ROUNDING = 5e-13
_TEXTS_PER_STEP = 512


def margin_at(threshold: float) -> float:
    """The lowest margin that is flagged. It is finite even for 0 and 1."""
    return float(logit(max(threshold - _ROUNDING, sys.float_info.min)))


def margins_by_text(detector: Detector, texts: Iterable[str]) -> dict[str, float]:
    """Each distinct text is scored once, beside others of its length."""
    distinct = sorted(dict.fromkeys(texts), key=len)
    found: dict[str, float] = {}
    with tqdm(total=len(distinct), desc=detector.name, unit=" texts", leave=False, disable=None) as progress:
        for start in range(0, len(distinct), _TEXTS_PER_STEP):
            step = distinct[start : start + _TEXTS_PER_STEP]
            found.update(zip(step, listed_margins(detector, step).tolist(), strict=True))
            progress.update(len(step))
    return found


def flags_by_output(detector: Detector, texts: Sequence[str]) -> dict[str, Flags]:
    """Which texts each output flags. The chosen output answers for `hate` in a model that has none."""
    predictions = predict(detector, texts)
    flags = {output: np.array([output in each.flags for each in predictions]) for output in detector.thresholds}
    return {HATE: flags[detector.output]} | flags
