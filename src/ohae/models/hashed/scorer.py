"""A scorer that is small enough to ship in the package, and needs only NumPy."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from ohae.files import read_json, write_json
from ohae.models.hashed.features import Features
from ohae.models.hashed.network import Network
from ohae.models.hashed.reading import Reading
from ohae.models.hashed.shape import Shape
from ohae.models.protocol import Floats, Occlusions, blanked
from ohae.models.saved import Manifest, stored_key, write_manifest

KIND = "hashed"
RARITY_UNIT, CORRECTION_UNIT = 8, 4096
"""The integers that stand for 1 in `rarity` and in `corrections`."""

_SHAPE, _READING, _WEIGHTS = "shape.json", "reading.json", "model.safetensors"
_CHARACTERS_AT_ONCE = 2048  # So that the arrays stay in the processor's cache.


@dataclass(frozen=True)
class HashedScorer:
    """Scores a text from its hashed n-grams. A long text gets the highest score of its windows, for each output."""

    outputs: tuple[str, ...]
    network: Network
    rarity: NDArray[np.uint8]
    """For each bucket of n-grams, minus log2 of how often it occurred per training text. Only tuning reads it."""
    corrections: Mapping[str, NDArray[np.int32]] = field(default_factory=dict)
    """For each tuned output, a linear weight per bucket, which is added to the network's answer."""
    reading: Reading = field(default_factory=Reading)

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        if not len(texts):
            return np.empty((0, len(self.outputs)))
        windows = [self.reading.windows(text) for text in blanked(texts, occluded)]
        margins = self.window_margins(window for own in windows for window in own)
        if len(margins) > len(texts):
            margins = np.maximum.reduceat(margins, np.cumsum([0, *map(len, windows[:-1])]))
        return margins.astype(np.float64, copy=False)

    def window_margins(self, windows: Iterable[str]) -> Floats:
        """Log-odds by window and output."""
        return np.concatenate([self._margins(features) for features in in_chunks(windows)])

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
        save_file({**self.network.arrays(), "rarity": self.rarity, **corrections}, folder / _WEIGHTS)
        if reading := self.reading.model_dump(exclude_defaults=True):
            write_json(folder / _READING, reading)
        write_manifest(folder, KIND, self.outputs, [_WEIGHTS, _READING] if reading else [_WEIGHTS])

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        arrays = load_file(folder / _WEIGHTS)
        network = Network.from_arrays(Shape.model_validate(read_json(folder / _SHAPE)), arrays)
        keys = {output: stored_key("corrections.{}", output, arrays) for output in manifest.outputs}
        corrections = {output: arrays[key] for output, key in keys.items() if key in arrays}
        reading = Reading.model_validate(read_json(folder / _READING) if _READING in manifest.checksums else {})
        return cls(tuple(manifest.outputs), network, arrays["rarity"], corrections, reading)


def in_chunks(windows: Iterable[str]) -> Iterator[Features]:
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


def rarity_in(windows: Sequence[str], buckets: int) -> NDArray[np.uint8]:
    """A model's `rarity`, given the windows that it trained on."""
    counts, chunks = np.ones(buckets), in_chunks(windows)
    while some := [features.buckets(buckets).ravel() for features in islice(chunks, 64)]:
        counts += np.bincount(np.concatenate(some), minlength=buckets)
    rarity: NDArray[np.uint8] = np.rint(np.log2(len(windows) / counts) * RARITY_UNIT).clip(0, 255).astype(np.uint8)
    return rarity
