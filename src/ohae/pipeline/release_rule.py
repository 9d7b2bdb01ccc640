"""The rule by which one model is chosen over another, on the valid sets."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from ohae.evaluation.calibration import calibrated
from ohae.evaluation.figures import ModelMargins
from ohae.evaluation.model_figures import key_figures
from ohae.evaluation.suite import Suite
from ohae.models.scores import Scores
from ohae.pipeline.release_settings import BlendSettings, ReleaseSettings

SetScores = Mapping[str, Scores]
"""One model's scores on each set."""

WEIGHTED_SUM = "weighted_sum"


def calibrated_as_released(suite: Suite, scores: SetScores, settings: ReleaseSettings) -> SetScores:
    return calibrated(suite, scores, settings.calibration, settings.threshold)


def rule_terms(suite: Suite, seeds: Sequence[SetScores], settings: ReleaseSettings) -> dict[str, float]:
    """Each term once the model is calibrated, averaged over the seeds, and their weighted sum.

    A term that the suite has no set for counts for nothing.
    """
    by_seed = [key_figures(suite, ModelMargins.of(suite, calibrated_as_released(suite, s, settings))) for s in seeds]
    means = {term: fmean(seed[term] for seed in by_seed) for term in by_seed[0]}
    return means | {WEIGHTED_SUM: sum(weight * means.get(term, 0) for term, weight in settings.rule.items())}


def best_share(sum_by_share: Mapping[float, float], settings: BlendSettings) -> float:
    """0, the encoder alone, unless a blend clearly beats it."""
    best = max(sum_by_share, key=sum_by_share.__getitem__)
    return best if sum_by_share[best] - sum_by_share[0] > settings.least_gain else 0
