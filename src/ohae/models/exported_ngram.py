"""An exported n-gram model: scikit-learn's `char_wb` TF-IDF and a linear layer, in NumPy alone."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from ohae.files import read_json, write_json
from ohae.models.protocol import Floats, Occlusions, Tasks
from ohae.text.normalise import Span, normalise

NGRAMS, WEIGHTS = "ngrams.json", "model.safetensors"
# Occlusion scores the same words again and again. Long ones are rare, and would fill the memory.
_REMEMBERED_WORDS, _LONGEST_REMEMBERED = 20_000, 40


class TfIdf:
    """The n-grams of each word with a space on either side, with logarithmic counts, scaled to unit length."""

    def __init__(self, ngrams: Sequence[str], idf: Floats, lengths: tuple[int, int]) -> None:
        self._columns = {ngram: column for column, ngram in enumerate(ngrams)}
        self._idf, self._lengths = idf, lengths
        self._remembered = lru_cache(_REMEMBERED_WORDS)(self._word_columns)

    def features(self, text: str) -> tuple[NDArray[np.intp], Floats]:
        """The columns that are not zero, and their values."""
        words = unicodedata.normalize("NFD", normalise(text)).lower().split()
        found = (self._remembered(w) if len(w) <= _LONGEST_REMEMBERED else self._word_columns(w) for w in words)
        columns, counts = np.unique(np.fromiter(chain.from_iterable(found), np.intp), return_counts=True)
        values = (1 + np.log(counts)) * self._idf[columns]
        return columns, values / (np.sqrt(values @ values) or 1.0)

    def _word_columns(self, word: str) -> tuple[int, ...]:
        return tuple(column for column in map(self._columns.get, self._ngrams(f" {word} ")) if column is not None)

    def _ngrams(self, padded: str) -> Iterator[str]:
        shortest, longest = self._lengths
        # A word shorter than the shortest n-gram counts once, whole.
        for length in range(min(shortest, len(padded)), min(longest, len(padded)) + 1):
            yield from (padded[start : start + length] for start in range(len(padded) - length + 1))


class ExportedNgram:
    def __init__(self, folder: Path, tasks: Tasks, lengths: tuple[int, int]) -> None:
        arrays = load_file(folder / WEIGHTS)
        self.tasks = tasks
        self._tfidf = TfIdf(read_json(folder / NGRAMS), arrays["idf"], lengths)
        self._weights = np.hstack([arrays[f"weights.{task}"] for task in tasks])
        self._intercepts = np.hstack([arrays[f"intercepts.{task}"] for task in tasks])
        self._ends = np.cumsum([len(arrays[f"intercepts.{task}"]) for task in tasks])

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        if occluded is not None:
            texts = [_blanked(text, spans) for text, spans in zip(texts, occluded, strict=True)]
        joined = np.empty((len(texts), len(self._intercepts)))
        for row, (columns, values) in enumerate(map(self._tfidf.features, texts)):
            joined[row] = values @ self._weights[columns] + self._intercepts
        return dict(zip(self.tasks, np.split(joined, self._ends[:-1], axis=1), strict=True))


def write_ngram(folder: Path, ngrams: Sequence[str], idf: Floats, weights: Mapping[str, Floats]) -> None:
    """`weights` has, for each task, a row per class: a weight per n-gram, then the intercept."""
    arrays: dict[str, NDArray[np.floating]] = {"idf": idf}
    for task, rows in weights.items():
        arrays |= {f"weights.{task}": rows[:, :-1].T.astype(np.float32), f"intercepts.{task}": rows[:, -1]}
    write_json(folder / NGRAMS, list(ngrams), indent=None)
    save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, folder / WEIGHTS)


def _blanked(text: str, spans: Sequence[Span]) -> str:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
