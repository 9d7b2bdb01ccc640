"""95% intervals."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from ohae.settings import Settings

Interval = dict[str, float]
"""`value`, `low` and `high`."""
_Z = 1.959963984540054


class BootstrapSettings(Settings):
    resamples: int = Field(ge=10)
    seed: int = Field(ge=0)


def resamples(strata: NDArray[np.int64], count: int, rng: np.random.Generator) -> Iterator[NDArray[np.int64]]:
    """Bootstrap row indices that keep each stratum's size, so that no resample loses a class."""
    groups = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)] or [strata]
    for _ in range(count):
        yield np.concatenate([rng.choice(group, len(group)) for group in groups])


def percentile_interval(value: float, resampled: ArrayLike) -> Interval:
    """For a paired interval, pass the differences between two models on the same resamples."""
    low, high = np.percentile(np.asarray(resampled), [2.5, 97.5])
    return {"value": float(value), "low": float(low), "high": float(high)}


def wilson_interval(rate: float, rows: int) -> Interval:
    """Unlike the bootstrap, it stays honest for a handful of rows and for rates of 0 or 1."""
    spread = _Z**2 / rows
    centre = (rate + spread / 2) / (1 + spread)
    half = np.sqrt(spread * (rate * (1 - rate) + spread / 4)) / (1 + spread)
    return {"value": float(rate), "low": float(max(0.0, centre - half)), "high": float(min(1.0, centre + half))}
