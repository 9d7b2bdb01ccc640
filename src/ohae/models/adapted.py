"""A model of outputs, adapted to BEEP!'s tasks: a linear layer on its scores and on the text's n-grams."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save_file

from ohae.models.heads import ClassScorer
from ohae.models.ngram import NgramScorer
from ohae.models.passages.scorer import PassageScorer
from ohae.models.protocol import Floats, Occlusions
from ohae.models.saved import MEMBERS, Manifest, read_manifest, verify_weights, write_manifest

_START, _NGRAMS, _WEIGHTS = Path(MEMBERS, "start"), Path(MEMBERS, "ngrams"), "model.safetensors"


def score_features(margins: Floats) -> Floats:
    """Each output as log-odds, and squashed, so that a class can lie between the harmless and the worst."""
    return np.hstack([margins, np.tanh(margins / 2)])


class AdaptedScorer(ClassScorer):
    def __init__(self, start: PassageScorer, ngrams: NgramScorer, weights: Mapping[str, Floats]) -> None:
        """`weights` has, for each head, a row for each of `score_features` and a column for each class."""
        self.heads, self._start, self._ngrams, self._weights = ngrams.heads, start, ngrams, weights

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        features = score_features(self._start.margins(texts, occluded))
        return {
            name: own + features @ self._weights[name] for name, own in self._ngrams.logits(texts, occluded).items()
        }

    def save(self, folder: Path) -> None:
        self._start.save(folder / _START)
        self._ngrams.save(folder / _NGRAMS)
        save_file({name: np.ascontiguousarray(each) for name, each in self._weights.items()}, folder / _WEIGHTS)
        write_manifest(folder, "adapted", self.heads, [_WEIGHTS])

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        start, ngrams = ((folder / part, read_manifest(folder / part)) for part in (_START, _NGRAMS))
        verify_weights(*start)
        verify_weights(*ngrams)
        return cls(PassageScorer.load(*start), NgramScorer.load(*ngrams), load_file(folder / _WEIGHTS))
