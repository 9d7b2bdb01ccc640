"""Which rows go into which batch."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
# Sorting within this many batches removes most padding and still mixes the rows anew each epoch.
_BATCHES_PER_GROUP = 32


def oversampled(labels: Indices) -> Indices:
    """Row indices with each class repeated the whole number of times that brings it nearest the largest."""
    counts = np.bincount(labels)
    return np.repeat(np.arange(len(labels)), np.rint(counts.max() / counts[labels]).astype(int))


def epoch_batches(rows: Indices, size: int, lengths: Indices | None, rng: np.random.Generator) -> list[Indices]:
    """Every row once. Given `lengths`, a batch holds rows of similar length."""
    order = rng.permutation(rows)
    if lengths is not None:
        groups = np.arange(len(order)) // (size * _BATCHES_PER_GROUP)
        order = order[np.lexsort((lengths[order], groups))]
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    return [batches[index] for index in rng.permutation(len(batches))]
