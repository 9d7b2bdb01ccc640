"""Macro-F1 of many vectors of weights on many subsets of the rows, all at once."""

import numpy as np
from numpy.typing import NDArray

from ohae.models.combined import blend
from ohae.models.protocol import Floats
from ohae.papers.ensembles.f1 import Labels, Masks, class_f1

# Blended scores held at a time: twice as many ran at half the speed, paying for fresh pages in every block.
_BLOCK = 2**15
# A lead that rounding in the blend cannot undo.
_CLEAR_LEAD = 1e-9


class WeightScorer:
    """Blends each row once per vector, however many subsets hold it, so cross-validation costs little more."""

    def __init__(self, scores: Floats, labels: Labels, subsets: Masks | None = None) -> None:
        """`scores` is indexed by member, row and class; `subsets` by subset and row, and defaults to all rows."""
        if subsets is None:
            subsets = np.ones((1, len(labels)), dtype=np.bool_)
        self.members, _, classes = scores.shape
        self.subsets = len(subsets)
        one_hot = np.eye(classes, dtype=np.bool_)
        truth = one_hot[labels].T[:, None] & subsets
        self._actual = truth.sum(axis=-1, keepdims=True)

        # Where every member prefers the same class, so does every blend: those rows are counted once, here.
        choices = scores.argmax(axis=-1)
        ranked = np.sort(scores, axis=-1)
        settled = ((choices == choices[0]) & (ranked[..., -1] - ranked[..., -2] > _CLEAR_LEAD)).all(axis=0)
        settled_as = one_hot[choices[0]].T[:, None] & settled
        self._settled_hits = (settled_as & truth).sum(axis=-1, keepdims=True)
        self._settled_predictions = (settled_as & subsets).sum(axis=-1, keepdims=True)

        self._scores = np.ascontiguousarray(scores[:, ~settled].transpose(0, 2, 1))
        self._truth = _pack(truth[..., ~settled])
        self._subsets = _pack(subsets[None, :, ~settled])

    def __call__(self, weights: Floats) -> Floats:
        """Macro-F1 by subset and row of `weights`."""
        step = max(1, _BLOCK // max(1, self._scores[0].size))
        blocks = [self._predict(weights[start : start + step]) for start in range(0, len(weights), step)]
        predicted = np.concatenate(blocks, axis=1)
        hits = self._settled_hits + _count_shared(self._truth, predicted)
        predictions = self._settled_predictions + _count_shared(self._subsets, predicted)
        f1: Floats = class_f1(hits, predictions, self._actual).mean(axis=0)
        return f1

    def _predict(self, weights: Floats) -> NDArray[np.uint64]:
        """For each class and vector, the set of rows predicted as that class."""
        blended = blend(weights, self._scores).transpose(1, 0, 2)
        # argmax is slow along a short axis. As there, a tie goes to the first class.
        chosen = np.ascontiguousarray(blended == blended.max(axis=0))
        for later in range(1, len(chosen)):
            chosen[later] &= ~chosen[:later].any(axis=0)
        return _pack(chosen)


def _pack(rows: Masks) -> NDArray[np.uint64]:
    """Sets of rows as bits, 64 to a word."""
    packed = np.packbits(rows, axis=-1)
    words = np.zeros((*rows.shape[:-1], 8 * (packed.shape[-1] // 8 + 1)), dtype=np.uint8)
    words[..., : packed.shape[-1]] = packed
    return words.view(np.uint64)


def _count_shared(subsets: NDArray[np.uint64], predicted: NDArray[np.uint64]) -> NDArray[np.int32]:
    """The size of each intersection, by class, subset and vector."""
    counts = np.zeros((len(predicted), subsets.shape[1], predicted.shape[1]), dtype=np.int32)
    for word in range(predicted.shape[-1]):
        counts += np.bitwise_count(subsets[:, :, None, word] & predicted[:, None, :, word])
    return counts
