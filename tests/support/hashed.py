"""Hashed models for tests, made without PyTorch."""

from collections.abc import Sequence

import numpy as np

from ohae.models.hashed.network import Layer
from ohae.models.hashed.scorer import HashedScorer, Network, Shape

SMALL = Shape(rows=8000, dimension=16, channels=24, hidden=32, buckets=2**17)


def random_hashed(outputs: Sequence[str] = ("hate", "toxic"), shape: Shape = SMALL) -> HashedScorer:
    """Its margins are arbitrary, and mostly within 1 of 0."""
    rng = np.random.default_rng(0)
    table = rng.integers(-10, 11, (shape.rows, shape.dimension + len(outputs)), np.int8)
    sizes = [(3 * shape.dimension, shape.channels), (3 * shape.channels, shape.channels)]
    sizes += [(2 * shape.channels, shape.hidden), (shape.hidden, len(outputs))]
    layers = tuple(
        Layer.rounded(rng.standard_normal(size, np.float32) / size[0] ** 0.5, np.zeros(size[1], np.float32))
        for size in sizes
    )
    return HashedScorer(tuple(outputs), Network(shape, table, layers))
