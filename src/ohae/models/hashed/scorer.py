"""The kind of model that 0.2 shipped, and that sites corrected. Nothing trains one any more."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator
from safetensors.numpy import load_file, save_file

from ohae.files import read_json, write_json
from ohae.models.hashed.features import FEWEST_ROWS, Features
from ohae.models.hashed.network import UNIT, Layer, Singles
from ohae.models.hashed.spelling import respell
from ohae.models.protocol import Floats, Occlusions, blanked
from ohae.models.saved import Manifest, stored_key, write_manifest
from ohae.settings import Name, Settings
from ohae.text.normalise import normalise

Arrays = Mapping[str, NDArray[Any]]

WINDOW, _OVERLAP = 512, 64
"""The most characters that the network reads at once."""
LINEAR_GAIN = 4
"""Lets a few of the table's entries, which are under 1, decide a score."""
CORRECTION_UNIT = 4096
"""The integer that stands for 1 in `corrections`."""

_SHAPE, _READING, _WEIGHTS = "shape.json", "reading.json", "model.safetensors"
_CHARACTERS_AT_ONCE = 2048  # So that the arrays stay in the processor's cache.
# Comments seldom have full stops, so a closing ending or laughter ends a sentence too. Saved models depend on this.
_BETWEEN_SENTENCES = re.compile(r"\n|(?<=[.!?…~^;요네냐죠ㅋㅎㅠㅜㅉ])\s|(?<=[니는한했었았겠같없있]다)\s")


class Shape(Settings):
    """The file takes about `rows` × (`dimension` + outputs) + `buckets` bytes, and any wide table's."""

    features: Literal[1] = 1
    """The version of the hashing."""
    rows: int = Field(default=172_000, ge=FEWEST_ROWS, le=2**24)
    dimension: int = Field(default=48, ge=0, le=256)
    """Of an n-gram's vector. At 0 only the linear path is left."""
    dilations: tuple[Annotated[int, Field(ge=1)], ...] = (1, 3)
    """One for each convolution of width 3. With none, the vectors are pooled as they are."""
    channels: int = Field(default=64, ge=1, le=512)
    hidden: int = Field(default=128, ge=1, le=1024)
    """The width of the layer after pooling."""
    buckets: int = Field(default=2**19, ge=1, le=2**24)
    """For corrections."""


def windows_of(text: str) -> list[str]:
    """The respelled text in overlapping pieces. Even an empty text has one."""
    text = respell(text)
    if len(text) <= WINDOW:
        return [text]
    last = len(text) - WINDOW
    return [text[start : start + WINDOW] for start in (*range(0, last, WINDOW - _OVERLAP), last)]


class Reading(Settings):
    by_sentence: bool = False
    """Each sentence is also scored alone, so that friendly ones cannot dilute an attack."""
    given: dict[Name, Name] = Field(default_factory=dict)
    """An output named here is answered on the condition that another holds, and the two are multiplied."""

    @model_validator(mode="after")
    def _conditions_come_first(self) -> Self:
        order = list(self.given)
        if any(condition in order[place:] for place, condition in enumerate(self.given.values())):
            raise ValueError("given: list an output before those that depend on it")
        return self

    def windows(self, text: str) -> list[str]:
        """The respelled pieces whose highest score is the text's."""
        whole = windows_of(text)
        if not self.by_sentence:
            return whole
        sentences = filter(str.strip, _BETWEEN_SENTENCES.split(normalise(text)))
        return list(dict.fromkeys([*whole, *(window for sentence in sentences for window in windows_of(sentence))]))

    def unconditional(self, margins: Floats, outputs: Sequence[str]) -> Floats:
        """`margins` has a column of log-odds for each of `outputs`, and is changed in place."""
        for output, condition in self.given.items():
            one, other = -margins[:, outputs.index(output)], -margins[:, outputs.index(condition)]
            margins[:, outputs.index(output)] = -np.logaddexp(np.logaddexp(one, other), one + other)
        return margins


@dataclass(frozen=True)
class Network:
    shape: Shape
    table: NDArray[np.int8]
    """For each row, an n-gram's vector and then its linear weight for each output."""
    layers: tuple[Layer, ...]
    """The convolutions, the hidden layer and the output layer. A linear model has only the last, for its biases."""
    wide: NDArray[np.int8] | None = None
    """Further linear weights for the first outputs, with so many rows that few n-grams share one."""

    def margins(self, features: Features) -> Floats:
        """Log-odds, by text and output."""
        shape, starts, lengths = self.shape, features.starts, features.lengths[:, None]
        summed = _summed(self.table, features)
        linear = _linear(summed[:, shape.dimension :], features)
        if self.wide is not None:
            linear[:, : self.wide.shape[1]] += _linear(_summed(self.wide, features), features)
        *convolutions, last = self.layers
        states = summed[:, : shape.dimension]
        if shape.dimension:
            hidden = convolutions.pop()
            for depth, (layer, dilation) in enumerate(zip(convolutions, shape.dilations, strict=True)):
                seen = states.take(features.neighbours(dilation), axis=0).reshape(len(states), -1)
                states = layer.rectified(seen, states if depth else None)
            means = np.rint(np.add.reduceat(states, starts) / lengths.astype(np.float32))
            states = hidden.rectified(np.concatenate([np.maximum.reduceat(states, starts), means], axis=1))
        margins: Floats = (linear + last.affine(states[: len(starts)])) / UNIT
        return margins

    def arrays(self) -> Arrays:
        layers = {f"{name}.{i}": array for i, layer in enumerate(self.layers) for name, array in vars(layer).items()}
        return {"table": self.table, **layers, **({} if self.wide is None else {"wide": self.wide})}

    @classmethod
    def from_arrays(cls, shape: Shape, arrays: Arrays) -> Self:
        if len(arrays["table"]) != shape.rows:
            raise ValueError(f"its table has {len(arrays['table'])} rows, not {shape.rows}")
        count = sum(name.startswith("weights.") for name in arrays)
        layers = (Layer(arrays[f"weights.{i}"], arrays[f"scales.{i}"], arrays[f"biases.{i}"]) for i in range(count))
        return cls(shape, arrays["table"], tuple(layers), arrays.get("wide"))


def _summed(table: NDArray[np.int8], features: Features) -> Singles:
    """Each position's rows, added up."""
    summed: Singles = table.take(features.rows(len(table)), axis=0).sum(axis=0, dtype=np.int16).astype(np.float32)
    return summed


def _linear(summed: Singles, features: Features) -> Floats:
    by_text: Floats = np.add.reduceat(summed, features.starts) * (LINEAR_GAIN / np.sqrt(features.lengths[:, None]))
    return by_text


@dataclass(frozen=True)
class HashedScorer:
    """Scores a text from its hashed n-grams. A long text gets the highest score of its windows, for each output."""

    outputs: tuple[str, ...]
    network: Network
    corrections: Mapping[str, NDArray[np.int32]] = field(default_factory=dict)
    """For each tuned output, a linear weight per bucket, which is added to the network's answer."""
    reading: Reading = field(default_factory=Reading)

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        if not len(texts):
            return np.empty((0, len(self.outputs)))
        windows = [self.reading.windows(text) for text in blanked(texts, occluded)]
        margins = np.concatenate(list(map(self._margins, _in_chunks(window for own in windows for window in own))))
        if len(margins) > len(texts):
            margins = np.maximum.reduceat(margins, np.cumsum([0, *map(len, windows[:-1])]))
        return margins.astype(np.float64, copy=False)

    def _margins(self, features: Features) -> Floats:
        margins = self.network.margins(features)
        if self.reading.given:
            margins = self.reading.unconditional(margins, self.outputs)
        for output, weights in self.corrections.items():
            by_position = weights.take(features.buckets(len(weights))).sum(axis=0, dtype=np.int64)
            added = np.add.reduceat(by_position, features.starts) / np.sqrt(features.lengths)
            margins[:, self.outputs.index(output)] += added / CORRECTION_UNIT
        return margins

    def save(self, folder: Path) -> None:
        write_json(folder / _SHAPE, self.network.shape.model_dump())
        corrections = {f"corrections.{output}": weights for output, weights in self.corrections.items()}
        save_file({**self.network.arrays(), **corrections}, folder / _WEIGHTS)
        if reading := self.reading.model_dump(exclude_defaults=True):
            write_json(folder / _READING, reading)
        write_manifest(folder, "hashed", self.outputs, [_WEIGHTS, _READING] if reading else [_WEIGHTS])

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        arrays = load_file(folder / _WEIGHTS)
        network = Network.from_arrays(Shape.model_validate(read_json(folder / _SHAPE)), arrays)
        keys = {output: stored_key("corrections.{}", output, arrays) for output in manifest.outputs}
        corrections = {output: arrays[key] for output, key in keys.items() if key in arrays}
        reading = Reading.model_validate(read_json(folder / _READING) if _READING in manifest.checksums else {})
        return cls(tuple(manifest.outputs), network, corrections, reading)


def _in_chunks(windows: Iterable[str]) -> Iterator[Features]:
    """The windows' features, a few at a time."""
    chunk: list[str] = []
    size = 0
    for window in windows:
        chunk.append(window)
        size += len(window) + 1
        if size >= _CHARACTERS_AT_ONCE:
            yield Features.of(chunk)
            chunk, size = [], 0
    if chunk:
        yield Features.of(chunk)
