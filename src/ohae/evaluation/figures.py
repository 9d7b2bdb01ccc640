"""One model's margins on a suite, and how its figures are held: by key, with a value for each resample."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
from scipy.special import expit, logit

from ohae.evaluation.suite import Margins, Suite
from ohae.metrics.intervals import wilson_interval
from ohae.metrics.rates import Flags, interval
from ohae.models.protocol import Floats
from ohae.models.scores import Scores
from ohae.outputs import HATE, TOXIC, ancestors

Key = tuple[str, ...]
Figures = dict[Key, Floats]
"""Each figure's value on every resample, under a key such as ("dev", "auc") or ("news", "identity", "accuracy")."""

_Model = TypeVar("_Model")
# A threshold of 0 or 1 has infinite log-odds, which would erase the ranking.
_EDGE = 1e-15


def over_seeds(measure: Callable[[Suite, _Model], Figures], suite: Suite, seeds: Sequence[_Model]) -> Figures:
    """Each figure with a row per seed."""
    runs = [measure(suite, seed) for seed in seeds]
    return {key: np.array([run[key] for run in runs]) for key in runs[0]}


def mean_over_seeds(by_seed: Floats) -> Floats:
    """For each resample. With several seeds, each resample also draws the error in a mean of so few."""
    mean: Floats = by_seed.mean(axis=0)
    if (sd := seed_sd(by_seed[:, 0])) is not None:
        # Drawn by the values, so that two models' errors are independent, and a model does not differ from itself.
        rng = np.random.default_rng(np.frombuffer(by_seed[:, 0].tobytes(), np.uint32))
        mean[1:] += rng.standard_t(len(by_seed) - 1, len(mean) - 1) * sd / len(by_seed) ** 0.5
    return mean


def seed_sd(values: Floats) -> float | None:
    """The standard deviation of a figure's value by seed. One seed has none."""
    return float(values.std(ddof=1)) if len(values) > 1 else None


def seeded_interval(by_seed: Floats) -> dict[str, object]:
    """A table's cells for a resampled figure."""
    return {**interval(mean_over_seeds(by_seed)), "seed_sd": seed_sd(by_seed[:, 0])}


def seeded_share(flags: Flags) -> dict[str, object]:
    """A table's cells for the share of `flags`, which are by seed and row. Its interval is of the rows alone."""
    return {**wilson_interval(flags.mean(), flags.shape[1]), "seed_sd": seed_sd(flags.mean(axis=1))}


def lowest(candidates: Sequence[Floats]) -> Floats:
    """The figure that is lowest on the set as it is. Taking the lowest in each resample would bias its interval."""
    return min(candidates, key=lambda values: float(values[0]))


@dataclass(frozen=True)
class ModelMargins:
    """Calibrated log-odds less those of each output's threshold, so that a text is flagged from 0 up."""

    by_output: Mapping[str, Margins]
    thresholds: Mapping[str, float]
    """By output, as a probability."""

    @classmethod
    def of(cls, suite: Suite, scores: Mapping[str, Scores], model: str = "the model") -> Self:
        """From the model's scores on each set of the suite. `model` names it in an error."""
        thresholds = {
            output: min(max(found.threshold, _EDGE), 1 - _EDGE)
            for output, found in scores[suite.reference].outputs.items()
        }
        by_output = {
            output: {name: s.margins(scores[name], model, output) - logit(threshold) for name, s in suite.sets.items()}
            for output, threshold in thresholds.items()
        }
        return cls(by_output, thresholds)

    @classmethod
    def of_hate(cls, margins: Margins, threshold: float = 0.5) -> Self:
        """For a model whose only output is `hate`."""
        return cls({HATE: margins}, {HATE: threshold})

    @property
    def hate(self) -> Margins:
        """The margins of the `hate` output."""
        return self.by_output[HATE]

    def margins(self, output: str) -> Margins:
        """`hate` stands in for an output that the model lacks."""
        return self.by_output.get(output, self.hate)

    def flags(self, output: str, name: str) -> Flags:
        """On one set, as a user gets them: `hate` brings `toxic` with it, and any other output needs its parent."""
        flagged = self.margins(output)[name] >= 0
        if output == TOXIC:
            return flagged | self.flags(HATE, name)
        parents = [each for each in ancestors(output) if each in self.by_output and output != HATE]
        return flagged & self.flags(parents[0], name) if parents else flagged

    def probabilities(self, output: str, name: str) -> Floats:
        """The calibrated scores on one set. `hate` stands in here too."""
        threshold = self.thresholds.get(output, self.thresholds[HATE])
        scores: Floats = expit(self.margins(output)[name] + logit(threshold))
        return scores
