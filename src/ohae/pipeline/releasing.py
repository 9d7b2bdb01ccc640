"""Calibrating a model for release, and the rule by which one is chosen over another. All of it reads only `valid`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from ohae.evaluation.calibration import calibrated
from ohae.evaluation.figures import ModelMargins
from ohae.evaluation.model_figures import key_figures, main_figures
from ohae.evaluation.suite import Suite
from ohae.models.combined import Combination
from ohae.models.heads import log_odds_of, two_logits
from ohae.models.scores import Scores
from ohae.pipeline.release_settings import BlendSettings, ReleaseSettings
from ohae.pipeline.scoring import saved_model

SetScores = Mapping[str, Scores]
"""One model's scores on each set."""

WEIGHTED_SUM = "weighted_sum"
ENCODER, PACKAGED = "encoder", "packaged"
"""A blend's members."""
PACKAGED_METHOD = (
    "The packaged model is the mean of a linear model and a small network over hashed n-grams. It learnt from "
    "people's labels, a language model's labels and model-written sentences, and holds no text. Its weights are "
    "shared under CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/), the licence of most of its data, "
    "as far as the terms below allow."
)
_ON_THE_CARD = ("f1", "auc", "toxic_auc", "recall", "severe_recall", "flagged", "fpr_at_recall", "accuracy", "mean")


def calibrated_scores(model: Path, valid: Suite, settings: ReleaseSettings) -> SetScores:
    score = saved_model(model)
    return calibrated(valid, {name: score(each.records) for name, each in valid.sets.items()}, settings)


def card_figures(valid: Suite, scores: SetScores) -> dict[str, float]:
    found = main_figures(valid.without_resamples, ModelMargins.of(valid, scores))
    return {
        " ".join(key[key[0] == valid.reference :]): float(values[0])
        for key, values in found.items()
        if key[-1] in _ON_THE_CARD and (len(key) == 2 or key[0] not in valid.domains)
    }


def rule_terms(valid: Suite, seeds: Sequence[SetScores], settings: ReleaseSettings) -> dict[str, float]:
    """Each term once the model is calibrated, averaged over the seeds, and their weighted sum.

    A term that the suite has no set for counts for nothing.
    """
    by_seed = [key_figures(valid, ModelMargins.of(valid, calibrated(valid, scores, settings))) for scores in seeds]
    means = {term: fmean(seed[term] for seed in by_seed) for term in by_seed[0]}
    return means | {WEIGHTED_SUM: sum(weight * means.get(term, 0) for term, weight in settings.rule.items())}


def best_share(sum_by_share: Mapping[float, float], settings: BlendSettings) -> float:
    """1, the packaged model alone, unless a blend clearly beats it."""
    best = max(sum_by_share, key=sum_by_share.__getitem__)
    return best if sum_by_share[best] - sum_by_share[1] > settings.least_gain else 1


def combinations(members: Mapping[str, Scores], share: float) -> list[Combination]:
    """The packaged model has `share` of each output that both have, and all of any other that it has."""
    weights = {ENCODER: 1 - share, PACKAGED: share}
    having = {name: [m for m in members if name in members[m].logits] for name in members[PACKAGED].logits}
    return [
        Combination(task=name, rule="logits", weights=weights if len(both) > 1 else {PACKAGED: 1})
        for name, both in having.items()
    ]


def blended(joins: Sequence[Combination], members: Mapping[str, Scores]) -> Scores:
    logits = {name: {o: two_logits(each) for o, each in scores.logits.items()} for name, scores in members.items()}
    return Scores(members[PACKAGED].rows, {each.task: log_odds_of(each.logits(logits), [1]) for each in joins})
