"""Macro-F1, and the rule for ties between two values of it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import f1_score

from ohae.models.protocol import Floats

Labels = NDArray[np.int64]
Masks = NDArray[np.bool_]

# Different counts can give the same macro-F1, rounded differently in the last place.
TIE = 1e-12


def pair_counts(first: Labels, second: Labels, shape: tuple[int, int]) -> NDArray[np.int64]:
    """How often each class of `first` (rows) meets each class of `second` (columns)."""
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)


def class_f1(hits: ArrayLike, predicted: ArrayLike, actual: ArrayLike) -> Floats:
    """From counts of rows, for many weights or resamples at once. A class with no row on either side scores 0."""
    f1: Floats = 2.0 * np.asarray(hits) / np.maximum(np.add(predicted, actual), 1)
    return f1


def macro_f1(labels: Labels, predicted: Labels, classes: int) -> float:
    """The mean F1 over all `classes`, whether or not each occurs."""
    return float(f1_score(labels, predicted, labels=np.arange(classes), average="macro", zero_division=0))


def first_best(values: ArrayLike) -> int:
    """The index of the first value that ties with the highest."""
    array = np.asarray(values)
    return int(np.argmax(array >= array.max() - TIE))
