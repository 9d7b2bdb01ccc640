"""A model that a site has taught: any scorer, whose own weights stay as they are, and what to add to its log-odds.

The addition is made passage by passage, so friendly sentences cannot dilute what was taught. It is linear in the
passage's n-grams, and in what the model makes of it: its log-odds and, if it has one, its network's hidden layer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from ohae.files import copy_folder
from ohae.models.hashed.features import Features, Indices
from ohae.models.hashed.network import UNIT
from ohae.models.loading import load_scorer
from ohae.models.passages.reading import Passages, in_chunks, windows_of
from ohae.models.passages.scorer import LENGTH_ADDED, PassageScorer
from ohae.models.protocol import Floats, Occlusions, Scorer, blanked
from ohae.models.saved import MEMBERS, Manifest, write_manifest

KIND = "corrected"
START = Path(MEMBERS, "start")
BUCKETS, WEIGHT_UNIT = 2**22, 256
"""How many places the n-grams are hashed to, and the integer that stands for a weight of 1."""

_WEIGHTS = "corrections.safetensors"
_ARRAYS = ("buckets", "ngram_weights", "feature_weights", "biases")
_CHARACTERS_AT_ONCE = 2048
_SUREST, _ALMOST_CERTAIN = 8, -1e-12


@dataclass(frozen=True)
class Reading:
    """What the starting model makes of some passages. The arrays have a row for each."""

    passages: Passages
    texts: Indices
    margins: Floats
    features: Floats

    @cached_property
    def scales(self) -> Floats:
        """What multiplies the sum of its n-grams' weights."""
        lengths = np.append(self.passages.features.lengths, 0)[self.passages.members].sum(axis=0)
        scales: Floats = 1 / np.sqrt(lengths + LENGTH_ADDED)
        return scales


def ngrams_of(features: Features) -> Indices:
    """Buckets by template and position. The last is the whole sentence, so any verdict can be followed at no cost."""
    sentences = np.add.reduceat(features.hashes.view(np.int64).sum(axis=0), features.starts) % BUCKETS
    return np.vstack([features.buckets(BUCKETS), sentences.repeat(features.lengths)])


def readings(start: Scorer, texts: Sequence[str], occluded: Occlusions | None = None) -> Iterator[Reading]:
    """A model that reads a text whole gives each of its passages the same answer."""
    windows = list(map(windows_of, blanked(texts, occluded)))
    owners = np.arange(len(texts)).repeat(np.fromiter(map(len, windows), np.int64))
    whole = np.empty(0) if isinstance(start, PassageScorer) else start.margins(texts, occluded)
    for passages in in_chunks(chain.from_iterable(windows), _CHARACTERS_AT_ONCE):
        counts = np.diff(passages.first_passages, append=passages.members.shape[1])
        owned, owners = owners[: len(counts)].repeat(counts), owners[len(counts) :]
        if isinstance(start, PassageScorer):
            margins, states = start.read(passages)
        else:
            margins, states = whole[owned], np.empty((len(owned), 0), np.float32)
        yield Reading(passages, owned, margins, np.hstack([margins.clip(-_SUREST, _SUREST), states / UNIT]))


@dataclass(frozen=True)
class CorrectedScorer:
    start: Scorer
    outputs: tuple[str, ...]
    """The start's, and then the site's own."""
    buckets: NDArray[np.int32]
    ngram_weights: NDArray[np.int16]
    """A row for each of the buckets. The others have no weight."""
    feature_weights: Floats
    biases: Floats

    @classmethod
    def of(cls, model: Scorer) -> "CorrectedScorer":
        """With the same scores. Corrections that it has already are carried on, so rounds do not slow it."""
        if isinstance(model, CorrectedScorer):
            return model
        count, features = len(model.outputs), next(readings(model, [""])).features.shape[1]
        nothing = np.zeros(0, np.int32), np.zeros((0, count), np.int16), np.zeros((features, count)), np.zeros(count)
        return cls(model, tuple(model.outputs), *nothing)

    def with_output(self, name: str, margin: float) -> Self:
        """It gives every text this margin."""
        column = [(0, 0), (0, 1)]
        ngrams, features = np.pad(self.ngram_weights, column), np.pad(self.feature_weights, column)
        biases = np.append(self.biases, margin)
        return type(self)(self.start, (*self.outputs, name), self.buckets, ngrams, features, biases)

    def plus(self, buckets: NDArray[np.int32], ngrams: NDArray[np.float32], features: Floats, biases: Floats) -> Self:
        every = np.union1d(self.buckets, buckets)
        weights = np.zeros((len(every), len(self.outputs)), np.float32)
        weights[every.searchsorted(buckets)] = ngrams
        weights *= WEIGHT_UNIT
        weights[every.searchsorted(self.buckets)] += self.ngram_weights
        rounded = weights.round(out=weights).clip(-(2**15), 2**15 - 1, out=weights).astype(np.int16)
        used = rounded.any(axis=1)
        dense = self.feature_weights + features, self.biases + biases
        return type(self)(self.start, self.outputs, every[used], rounded[used], *dense)

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        highest = np.full((len(texts), len(self.outputs)), -np.inf)
        for reading in readings(self.start, texts, occluded):
            own, firsts = np.unique(reading.texts, return_index=True)
            highest[own] = np.maximum(highest[own], np.maximum.reduceat(self.passage_margins(reading), firsts))
        return highest

    def passage_margins(self, reading: Reading) -> Floats:
        features, (places, weights) = reading.passages.features, self._lookup
        by_position = weights.take(places.take(ngrams_of(features)), axis=0).sum(axis=0, dtype=np.int32)
        by_sentence = np.pad(np.add.reduceat(by_position, features.starts), [(0, 1), (0, 0)])
        margins: Floats = by_sentence[reading.passages.members].sum(axis=0) * reading.scales[:, None] / WEIGHT_UNIT
        margins += reading.features @ self.feature_weights + self.biases
        margins[:, : reading.margins.shape[1]] += reading.margins
        return margins

    @cached_property
    def _lookup(self) -> tuple[NDArray[np.int32], NDArray[np.int16]]:
        """Each bucket's row, in weights whose first row is of zeros."""
        places = np.zeros(BUCKETS, np.int32)
        places[self.buckets] = np.arange(len(self.buckets)) + 1
        return places, np.pad(self.ngram_weights, [(1, 0), (0, 0)])

    def save(self, folder: Path, start: Path) -> None:
        """`start` is the starting model's folder, which is copied."""
        copy_folder(start, folder / START)
        save_file({name: np.ascontiguousarray(getattr(self, name)) for name in _ARRAYS}, folder / _WEIGHTS)
        write_manifest(folder, KIND, self.outputs, [_WEIGHTS])

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        return cls(load_scorer(folder / START), tuple(manifest.outputs), **load_file(folder / _WEIGHTS))
