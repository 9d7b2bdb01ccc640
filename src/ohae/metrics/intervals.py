"""95% intervals."""

import math
from collections.abc import Iterable, Iterator
from statistics import NormalDist
from typing import Self, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from ohae.settings import Settings

_Z = NormalDist().inv_cdf(0.975)
_MOST_DRAWS = 4_000_000
_LEAST_RESAMPLES = 200


class Interval(TypedDict):
    """A figure and the ends of its 95% interval."""

    value: float
    low: float
    high: float


class Rate(Interval):
    """A share of rows with its Wilson interval. With no rows, `value`, `low` and `high` are NaN."""

    count: int
    rows: int


class BootstrapSettings(Settings):
    """How many resamples an interval rests on, and their seed."""

    resamples: int = Field(ge=10)
    seed: int = Field(ge=0)

    def affordable_for(self, rows: int) -> Self:
        """Fewer resamples for a set so large that all of them would fill the memory."""
        return self.model_copy(update={"resamples": min(self.resamples, max(_LEAST_RESAMPLES, _MOST_DRAWS // rows))})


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
    """Unlike the bootstrap, it stays honest for a handful of rows and for rates of 0 or 1.

    A mean over seeds gets the interval of the nearest whole count.
    """
    count = round(float(rate) * rows)
    centre = (count + _Z**2 / 2) / (rows + _Z**2)
    half = _Z * math.sqrt(count * (rows - count) / rows + _Z**2 / 4) / (rows + _Z**2)
    low, high = 0 if count == 0 else centre - half, 1 if count == rows else centre + half
    return {"value": float(rate), "low": float(low), "high": float(high)}


def rate(count: int, rows: int) -> Rate:
    """`count` out of `rows`."""
    ends = wilson_interval(count / rows, rows) if rows else Interval(value=math.nan, low=math.nan, high=math.nan)
    return {"count": int(count), "rows": int(rows), **ends}


def rate_of(flags: Iterable[object]) -> Rate:
    """The share of `flags` that are true."""
    found = [bool(flag) for flag in flags]
    return rate(sum(found), len(found))
