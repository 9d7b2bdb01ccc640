"""Figures of a two-class model, computed for many bootstrap resamples at once.

`weights` has a row per resample, saying how often each text was drawn. Every function returns a value per row.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohae.metrics.intervals import BootstrapSettings, Interval, percentile_interval, resamples
from ohae.models.protocol import Floats

Flags = NDArray[np.bool_]

_BINS = 10


def bootstrap_weights(classes: NDArray[Any], settings: BootstrapSettings, rng: np.random.Generator) -> Floats:
    """The first row is the set as it is."""
    drawn = resamples(classes.astype(np.int64), settings.resamples, rng)
    return np.array([np.ones(len(classes)), *(np.bincount(rows, minlength=len(classes)) for rows in drawn)])


def interval(values: Floats) -> Interval:
    """The first value, with the interval that the resamples after it give."""
    resampled = values[1:][~np.isnan(values[1:])]
    return percentile_interval(values[0], resampled if len(resampled) else [np.nan])


def share(flags: Flags, weights: Floats) -> Floats:
    """`flags` may have a row per resample too. NaN where nothing was drawn."""
    return _ratio((flags * weights).sum(axis=1), weights.sum(axis=1))


def precision(is_hate: Flags, flagged: Flags, weights: Floats) -> Floats:
    """0 where nothing is flagged."""
    return np.nan_to_num(_ratio(weights @ (is_hate & flagged), weights @ flagged))


def f1(is_hate: Flags, flagged: Flags, weights: Floats) -> Floats:
    """0 where nothing is hateful or flagged."""
    return np.nan_to_num(_ratio(2 * weights @ (is_hate & flagged), weights @ is_hate + weights @ flagged))


def auc(is_hate: Flags, scores: Floats, weights: Floats) -> Floats:
    """ROC AUC: how often a hateful text outscores a harmless one, a tie counting half."""
    order = np.argsort(scores[~is_hate])
    harmless = scores[~is_hate][order]
    below = np.pad(weights[:, ~is_hate][:, order].cumsum(axis=1), ((0, 0), (1, 0)))
    beaten = (
        below[:, harmless.searchsorted(scores[is_hate])] + below[:, harmless.searchsorted(scores[is_hate], "right")]
    )
    return _ratio((weights[:, is_hate] * beaten).sum(axis=1) / 2, (weights @ is_hate) * below[:, -1])


def auc_of(is_hate: Flags, scores: Floats) -> float:
    """The same on the rows as they are. NaN without both classes."""
    return float(auc(is_hate, scores, np.ones((1, len(scores))))[0])


def average_precision(positive: Flags, scores: Floats, weights: Floats) -> Floats:
    """The mean, over the positive texts, of the precision at each one's score."""
    order = np.argsort(-scores)
    last_tied = (-scores[order]).searchsorted(-scores[positive], "right") - 1
    flagged, hits = (each[:, order].cumsum(axis=1)[:, last_tied] for each in (weights, weights * positive))
    return _ratio((weights[:, positive] * hits / np.maximum(flagged, 1)).sum(axis=1), weights @ positive)


def threshold_at_recall(is_hate: Flags, scores: Floats, weights: Floats, recall: float) -> Floats:
    """The highest threshold that at least `recall` of the hateful texts reach."""
    order = np.argsort(-scores[is_hate])
    caught = weights[:, is_hate][:, order].cumsum(axis=1)
    # 0.8 × 35 is a hair above 28 in floating point.
    enough = caught >= recall * caught[:, -1:] - 1e-9
    thresholds: Floats = scores[is_hate][order][enough.argmax(axis=1)]
    return thresholds


def threshold_at_fpr(negative: Flags, scores: Floats, weights: Floats, fpr: float) -> Floats:
    """The lowest threshold that at most `fpr` of the `negative` texts reach. `fpr` is below 1.

    It compares models at equal false alarms. A threshold for use on new texts comes from the module `thresholds`.
    """
    order = np.flatnonzero(negative)[np.argsort(-scores[negative])]
    flagged = weights[:, order].cumsum(axis=1)
    too_many = flagged > fpr * flagged[:, -1:] + 1e-9
    thresholds: Floats = np.nextafter(scores[order][too_many.argmax(axis=1)], np.inf)
    return thresholds


def calibration_error(positive: Flags, probabilities: Floats, weights: Floats) -> Floats:
    """Expected calibration error: over ten bins of equal width, the gap between mean score and share of positives."""
    bins = np.minimum((probabilities * _BINS).astype(int), _BINS - 1)
    gaps = weights @ (np.eye(_BINS)[bins] * (probabilities - positive)[:, None])
    return _ratio(abs(gaps).sum(axis=1), weights.sum(axis=1))


def _ratio(above: Floats, below: Floats) -> Floats:
    ratios: Floats = np.divide(above, below, out=np.full(len(above), np.nan), where=below > 0)
    return ratios
