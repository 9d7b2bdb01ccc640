"""The rule that turns the variants into one model to ship. It is given the valid sets and nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from ohae.evaluation.false_positives import figures
from ohae.evaluation.recall import restyled_recall
from ohae.evaluation.suite import Margins, Suite
from ohae.models.protocol import Floats
from ohae.settings import Settings

_LEAST_SLOPE = 0.01
_THRESHOLD_DECIMALS = 3


class BlendSettings(Settings):
    shares: tuple[Annotated[float, Field(gt=0, lt=1)], ...]
    """The n-gram model's shares of the margin to try. With none, the release is always one encoder."""
    least_gain: float = Field(ge=0)
    """In merit, over the encoder alone, which has the advantage that it exports."""


class ReleaseSettings(Settings):
    merit: dict[Literal["auc", "worst_fpr_at_recall", "worst_restyled_recall"], float] = Field(min_length=1)
    """The variant with the highest weighted sum of these is released."""
    blend: BlendSettings
    calibration: Literal["platt", "none"]
    threshold: Literal["best_f1", "at_recall", "half"]


@dataclass(frozen=True)
class Decision:
    """The calibrated margin is `slope` times the raw one, plus `intercept`."""

    slope: float
    intercept: float
    threshold: float

    def calibrated(self, raw: Margins) -> Margins:
        return {name: self.slope * values + self.intercept for name, values in raw.items()}

    def margins(self, raw: Margins) -> Margins:
        """Flagged from 0 up."""
        return {name: values - logit(self.threshold) for name, values in self.calibrated(raw).items()}


def merits(suite: Suite, seeds: Sequence[Margins], settings: ReleaseSettings) -> dict[str, float]:
    """Each term, averaged over the seeds, and their weighted sum as `merit`."""

    def terms(margins: Margins) -> dict[str, float]:
        found = figures(suite, margins)
        return {
            "auc": found[suite.reference, "auc"][0],
            "worst_fpr_at_recall": max((found[domain, "fpr_at_recall"][0] for domain in suite.domains), default=0),
            "worst_restyled_recall": min(restyled_recall(suite, margins).values()),
        }

    by_seed = list(map(terms, seeds))
    means = {term: float(np.mean([seed[term] for seed in by_seed])) for term in by_seed[0]}
    return means | {"merit": sum(weight * means[term] for term, weight in settings.merit.items())}


def blended(encoder: Margins, ngram: Margins, share: float) -> Margins:
    return {name: (1 - share) * values + share * ngram[name] for name, values in encoder.items()}


def best_share(merit_by_share: Mapping[float, float], settings: BlendSettings) -> float:
    """0, the encoder alone, unless a blend clearly beats it."""
    best = max(merit_by_share, key=merit_by_share.__getitem__)
    return best if merit_by_share[best] - merit_by_share[0] > settings.least_gain else 0


def decide(suite: Suite, margins: Margins, settings: ReleaseSettings) -> Decision:
    raw, slope, intercept = margins[suite.reference], 1.0, 0.0
    if settings.calibration == "platt":
        fitted = LogisticRegression().fit(raw[:, None], suite.samples[suite.reference].is_hate)
        # A model no better than chance could be given a negative slope, which would reverse its ranking.
        slope, intercept = max(float(fitted.coef_[0, 0]), _LEAST_SLOPE), float(fitted.intercept_[0])
    thresholds = {
        "best_f1": _best_expected_f1(expit(slope * raw + intercept)),
        "at_recall": expit(slope * suite.thresholds(margins)[0, 0] + intercept),
        "half": 0.5,
    }
    step = 10**-_THRESHOLD_DECIMALS
    threshold = np.clip(thresholds[settings.threshold] // step * step, step, 1 - step)
    return Decision(slope, intercept, round(float(threshold), _THRESHOLD_DECIMALS))


def _best_expected_f1(scores: Floats) -> float:
    """With the scores taken as probabilities. The best observed F1 of a small set jumps about far more."""
    ranked = np.sort(scores)[::-1]
    expected = 2 * ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return float(ranked[expected.argmax()])
