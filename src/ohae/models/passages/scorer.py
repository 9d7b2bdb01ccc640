"""A weighted mean of a linear model and a small convolutional network, both on hashed n-grams of letters.

Each output with a parent is answered on the condition that the parent holds, and the two are multiplied. Among toxic
texts a group's name is good evidence of hate, and among all texts it is the cause of false alarms. A threat is the
exception: it is often made of polite words, so it is answered alone, and `toxic` is raised to it.

Every sum is of whole numbers, so a score is the same in any batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from ohae.models.hashed.features import Features, Indices
from ohae.models.hashed.network import LARGEST_ACTIVATION, UNIT, Layer, Singles
from ohae.models.passages.reading import Passages, in_chunks, windows_of
from ohae.models.protocol import Floats, Occlusions, blanked
from ohae.models.saved import Manifest, write_manifest
from ohae.outputs import THREAT, TOXIC, ancestors

KIND = "passages"
DILATIONS = (1, 2)
LENGTH_ADDED = 4
"""To a passage's letters, whose root divides its linear sum, so that a single word is not taken for certain."""

_WEIGHTS = "model.safetensors"
_ARRAYS = ("wide", "table", "linear_scales", "linear_biases")
_CHARACTERS_AT_ONCE = 4096  # Larger arrays leave the processor's cache, and their pages are faulted in anew each time.
_TABLE_TEMPLATES = (0, 1, 3, 4, 8, 9, 10)
_LINEAR_SHARE = 0.6
_ALMOST_CERTAIN = -1e-12


@dataclass(frozen=True)
class PassageScorer:
    outputs: tuple[str, ...]
    wide: NDArray[np.int8]
    """Linear weights for the first outputs, with so many rows that few n-grams share one."""
    table: NDArray[np.int8]
    """For each row, an n-gram's vector and then its linear weights for the other outputs."""
    linear_scales: Singles
    linear_biases: Singles
    layers: tuple[Layer, ...]
    """The convolutions over words, the hidden layer and the output layer."""

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        if not len(texts):
            return np.empty((0, len(self.outputs)))
        windows = list(map(windows_of, blanked(texts, occluded)))
        chunks = in_chunks(chain.from_iterable(windows), _CHARACTERS_AT_ONCE)
        margins = np.concatenate([np.maximum.reduceat(self.read(each)[0], each.first_passages) for each in chunks])
        if len(margins) > len(texts):
            margins = np.maximum.reduceat(margins, np.cumsum([0, *map(len, windows[:-1])]))
        return margins

    def read(self, passages: Passages) -> tuple[Floats, Singles]:
        """Each passage's log-odds, and its hidden layer's state, times `UNIT`."""
        features, dimension = passages.features, len(self.layers[0].weights) // 3
        by_position = _summed(self.table, table_rows(features, len(self.table)))
        words = _taken(by_position, passages.word_members()).sum(axis=0, dtype=np.int16)
        sums = np.column_stack(
            [
                np.add.reduceat(_summed(self.wide, features.rows(len(self.wide))), features.starts, dtype=np.int32),
                np.add.reduceat(words[:, dimension:], passages.first_words, dtype=np.int32),
                features.lengths,
            ]
        )
        sums = _taken(sums, passages.members).sum(axis=0)
        linear = sums[:, :-1] / np.sqrt(sums[:, -1:] + LENGTH_ADDED) * self.linear_scales + self.linear_biases

        *convolutions, hidden, last = self.layers
        states = words[:, :dimension].clip(-LARGEST_ACTIVATION, LARGEST_ACTIVATION).astype(np.float32)
        for depth, (layer, dilation) in enumerate(zip(convolutions, DILATIONS, strict=True)):
            seen = _taken(states, passages.neighbours(dilation)).reshape(len(states), -1)
            states = layer.rectified(seen, states if depth else None)
        # Six times as quick as `reduceat`, which takes one column at a time.
        sentences = states.astype(np.int16).take(passages.sentence_members(), axis=0).max(axis=0)
        states = hidden.rectified(_taken(sentences, passages.members).max(axis=0).astype(np.float32))
        return self._unconditional(_LINEAR_SHARE * linear + (1 - _LINEAR_SHARE) / UNIT * last.affine(states)), states

    def _unconditional(self, given_parent: Floats) -> Floats:
        logs = np.zeros((len(self.outputs) + 1, len(given_parent)))
        logs[:-1] = -np.logaddexp(0, -given_parent.T)
        logs = np.minimum(logs[self._lineages].sum(axis=0), _ALMOST_CERTAIN)
        if THREAT in self.outputs and TOXIC in self.outputs:
            toxic = logs[self.outputs.index(TOXIC)]
            np.maximum(toxic, logs[self.outputs.index(THREAT)], out=toxic)
        margins: Floats = (logs - np.log(-np.expm1(logs))).T
        return margins

    @cached_property
    def _lineages(self) -> Indices:
        return lineages(self.outputs)

    def save(self, folder: Path) -> None:
        layers = {f"{name}.{i}": array for i, layer in enumerate(self.layers) for name, array in vars(layer).items()}
        folder.mkdir(parents=True, exist_ok=True)
        save_file({name: getattr(self, name) for name in _ARRAYS} | layers, folder / _WEIGHTS)
        write_manifest(folder, KIND, self.outputs, [_WEIGHTS])

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        arrays = load_file(folder / _WEIGHTS)
        count = len(DILATIONS) + 2
        layers = (Layer(arrays[f"weights.{i}"], arrays[f"scales.{i}"], arrays[f"biases.{i}"]) for i in range(count))
        return cls(tuple(manifest.outputs), layers=tuple(layers), **{name: arrays[name] for name in _ARRAYS})


def lineages(outputs: Sequence[str]) -> Indices:
    """A column for each output, with its own place and its ancestors'. The number of outputs fills up a short one."""
    named = ([name] if name == THREAT else [name, *ancestors(name)] for name in outputs)
    lines = [[outputs.index(each) for each in line if each in outputs] for line in named]
    depth = max(map(len, lines))
    return np.array([line + [len(outputs)] * (depth - len(line)) for line in lines]).T


def table_rows(features: Features, count: int) -> Indices:
    """The table's rows are long, so it reads only the most useful kinds of n-gram."""
    return features.rows(count, _TABLE_TEMPLATES)


def _summed(table: NDArray[np.int8], rows: Indices) -> NDArray[np.int16]:
    summed: NDArray[np.int16] = table.take(rows, axis=0).sum(axis=0, dtype=np.int16)
    return summed


def _taken(rows: NDArray[Any], places: Indices) -> NDArray[Any]:
    """The place after the last stands for zeros."""
    return np.concatenate([rows, np.zeros_like(rows[:1])]).take(places, axis=0)
