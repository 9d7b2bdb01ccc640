"""A network's layers, in whole numbers.

Activations and weights are integers held in floats, and no sum can pass 2**24. Every matrix product is therefore
exact in any order of addition, and a score is the same to the last bit in any batch and on any machine.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Singles = NDArray[np.float32]

UNIT = 128
"""The integer that stands for 1."""
LARGEST_ENTRY, LARGEST_ACTIVATION = 127, 2047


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
