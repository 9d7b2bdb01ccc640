"""Factors on one task's classes, given the class predicted for another task."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES, class_indices
from ohae.models.combined import reweigh
from ohae.models.protocol import Floats
from ohae.papers.ensembles.f1 import Labels, first_best, macro_f1, pair_counts


def cooccurrence(records: Sequence[Record], informing: str, task: str) -> NDArray[np.int64]:
    """Rows by the informing task's class, columns by the task's."""
    shape = len(CLASSES[informing]), len(CLASSES[task])
    return pair_counts(class_indices(records, informing), class_indices(records, task), shape)


def computed_factors(counts: NDArray[np.int64], smoothing: float) -> Floats:
    """P(class | informing class). Smoothing keeps an unseen pair possible, since the informant makes mistakes."""
    smoothed = counts + smoothing
    factors: Floats = smoothed / smoothed.sum(axis=1, keepdims=True)
    return factors


def hand_set_factors(cells: Mapping[str, Mapping[str, float]], informing: str, task: str) -> Floats:
    return np.array([[cells.get(given, {}).get(own, 1.0) for own in CLASSES[task]] for given in CLASSES[informing]])


def fit_strength(
    logits: Floats, informing: Labels, factors: Floats, labels: Labels, strengths: Sequence[float]
) -> float:
    """The weakest of the strengths with the best macro-F1. `informing` holds predicted classes."""
    rising = sorted(strengths)
    predictions = (reweigh(logits, informing, factors, strength).argmax(axis=1) for strength in rising)
    return rising[first_best([macro_f1(labels, predicted, logits.shape[1]) for predicted in predictions])]
