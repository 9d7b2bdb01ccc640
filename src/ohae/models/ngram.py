"""A linear layer on TF-IDF of jamo n-grams, which sees through respellings that tokenizers do not."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from ohae.files import read_json, write_json
from ohae.models.heads import ClassScorer, Heads
from ohae.models.protocol import Floats, Occlusions, blanked
from ohae.models.saved import Manifest, stored_key, write_manifest
from ohae.text.normalise import normalise

_NGRAMS, _WEIGHTS = "ngrams.json", "model.safetensors"
# Occlusion scores the same words again and again. Long ones are rare, and would fill the memory.
_REMEMBERED_WORDS, _LONGEST_REMEMBERED = 20_000, 40


def jamo(text: str) -> str:
    return unicodedata.normalize("NFD", normalise(text)).lower()


class TfIdf:
    """scikit-learn's `char_wb`: each word's n-grams with a space on either side, counted in logs, at unit length."""

    def __init__(self, ngrams: Sequence[str], idf: Floats, lengths: tuple[int, int]) -> None:
        self.columns = {ngram: column for column, ngram in enumerate(ngrams)}
        self.idf, self.lengths = idf, lengths
        self._remembered = lru_cache(_REMEMBERED_WORDS)(self._word_columns)

    def features(self, text: str) -> tuple[NDArray[np.intp], Floats]:
        """The columns that are not zero, and their values."""
        words = jamo(text).split()
        found = (self._remembered(w) if len(w) <= _LONGEST_REMEMBERED else self._word_columns(w) for w in words)
        columns, counts = np.unique(np.fromiter(chain.from_iterable(found), np.intp), return_counts=True)
        values = (1 + np.log(counts)) * self.idf[columns]
        return columns, values / (np.sqrt(values @ values) or 1.0)

    def _word_columns(self, word: str) -> tuple[int, ...]:
        return tuple(column for column in map(self.columns.get, self._ngrams(f" {word} ")) if column is not None)

    def _ngrams(self, padded: str) -> Iterator[str]:
        shortest, longest = self.lengths
        # A word shorter than the shortest n-gram counts once, whole.
        for length in range(min(shortest, len(padded)), min(longest, len(padded)) + 1):
            yield from (padded[start : start + length] for start in range(len(padded) - length + 1))


class NgramScorer(ClassScorer):
    def __init__(self, heads: Heads, tfidf: TfIdf, weights: Mapping[str, Floats]) -> None:
        """`weights` has, for each head, a row per class: a weight per n-gram, then the intercept."""
        self.heads, self._tfidf = heads, tfidf
        self._weights = np.ascontiguousarray(np.vstack([weights[name] for name in heads]).T)
        self._ends = np.cumsum([len(weights[name]) for name in heads])[:-1]

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        joined = np.empty((len(texts), self._weights.shape[1]))
        for row, (columns, values) in enumerate(map(self._tfidf.features, blanked(texts, occluded))):
            joined[row] = values @ self._weights[columns] + self._weights[-1]
        return self._by_head(joined)

    def save(self, folder: Path) -> None:
        write_json(folder / _NGRAMS, list(self._tfidf.columns), indent=None)
        weights = {f"weights.{name}": np.ascontiguousarray(w.T) for name, w in self._by_head(self._weights).items()}
        save_file({"idf": self._tfidf.idf, **weights}, folder / _WEIGHTS)
        write_manifest(folder, "ngram", self.heads, [_WEIGHTS, _NGRAMS], lengths=self._tfidf.lengths)

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        arrays, weights = load_file(folder / _WEIGHTS), {}
        for name in manifest.heads:
            weights[name] = arrays[stored_key("weights.{}", name, arrays)]
            # An export in format 2 has a column per class, and its intercepts apart.
            if (intercepts := stored_key("intercepts.{}", name, arrays)) in arrays:
                weights[name] = np.column_stack([weights[name].T, arrays[intercepts]])
        ngrams = read_json(folder / _NGRAMS)
        if not manifest.lengths or any(rows.shape[1] != len(ngrams) + 1 for rows in weights.values()):
            raise ValueError(f"its weights need the lengths and the {_NGRAMS} that they were fitted with")
        return cls(manifest.heads, TfIdf(ngrams, arrays["idf"], manifest.lengths), weights)

    def _by_head(self, joined: Floats) -> dict[str, Floats]:
        return dict(zip(self.heads, np.split(joined, self._ends, axis=1), strict=True))
