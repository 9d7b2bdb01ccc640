"""How figures are held: by key, with a value for each resample, and then a row for each seed."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from ohae.evaluation.suite import Suite
from ohae.models.protocol import Floats

Key = tuple[str, ...]
Figures = dict[Key, Floats]
"""Each figure's value on every resample, under a key such as ("dev", "auc") or ("news", "identity", "accuracy")."""

_Model = TypeVar("_Model")


def over_seeds(measure: Callable[[Suite, _Model], Figures], suite: Suite, seeds: Sequence[_Model]) -> Figures:
    """Each figure with a row per seed."""
    runs = [measure(suite, seed) for seed in seeds]
    return {key: np.array([run[key] for run in runs]) for key in runs[0]}


def lowest(candidates: Sequence[Floats]) -> Floats:
    """The figure that is lowest on the set as it is. Taking the lowest in each resample would bias its interval."""
    return min(candidates, key=lambda values: float(values[0]))
