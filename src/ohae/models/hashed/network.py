"""The network, in whole numbers.

Activations and weights are integers held in floats, and no sum can pass 2**24. Every matrix product is therefore
exact in any order of addition, and a score is the same to the last bit in any batch and on any machine.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ohae.models.hashed.features import Features
from ohae.models.hashed.shape import Shape
from ohae.models.protocol import Floats

Singles = NDArray[np.float32]
Arrays = Mapping[str, NDArray[Any]]

UNIT = 128
"""The integer that stands for 1."""
LARGEST_ENTRY, LARGEST_ACTIVATION = 127, 2047
LINEAR_GAIN = 4
"""Lets a few of the table's entries, which are under 1, decide a score."""


@dataclass(frozen=True)
class Layer:
    weights: Singles
    scales: Singles
    biases: Singles

    @classmethod
    def rounded(cls, weights: Singles, biases: Singles) -> Self:
        """From real `weights`, inputs by outputs, to the finest integers whose sums stay exact."""
        room = 2**24 // LARGEST_ACTIVATION - len(weights) // 2 - 1
        scales = np.maximum(np.abs(weights).sum(axis=0), 1e-9) / room
        return cls(np.ascontiguousarray(np.rint(weights / scales)), scales, biases * UNIT)

    def affine(self, inputs: Singles) -> Singles:
        outputs = inputs @ self.weights
        outputs *= self.scales
        outputs += self.biases
        return outputs

    def rectified(self, inputs: Singles, residual: Singles | None = None) -> Singles:
        outputs = self.affine(inputs)
        np.maximum(np.rint(outputs, out=outputs), 0, out=outputs)
        if residual is not None:
            outputs += residual
        return np.minimum(outputs, LARGEST_ACTIVATION, out=outputs)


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
            linear[:, : self.wide.shape[1]] += wide_margins(self.wide, features)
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


def wide_margins(wide: NDArray[np.int8], features: Features) -> Floats:
    """What a wide table adds to each text's log-odds, times `UNIT`."""
    return _linear(_summed(wide, features), features)


def _summed(table: NDArray[np.int8], features: Features) -> Singles:
    """Each position's rows, added up."""
    summed: Singles = table.take(features.rows(len(table)), axis=0).sum(axis=0, dtype=np.int16).astype(np.float32)
    return summed


def _linear(summed: Singles, features: Features) -> Floats:
    by_text: Floats = np.add.reduceat(summed, features.starts) * (LINEAR_GAIN / np.sqrt(features.lengths[:, None]))
    return by_text
