"""The figures on the valid sets that a calibrated model's card states."""

from ohae.evaluation.figures import ModelMargins
from ohae.evaluation.model_figures import main_figures
from ohae.evaluation.suite import Suite
from ohae.pipeline.release_rule import SetScores

_STATED = ("f1", "auc", "toxic_auc", "recall", "fpr_at_recall", "accuracy", "mean")


def card_figures(suite: Suite, scores: SetScores) -> dict[str, float]:
    found = main_figures(suite.without_resamples, ModelMargins.of(suite, scores))
    return {
        " ".join(key[key[0] == suite.reference :]): float(values[0])
        for key, values in found.items()
        if len(key) == 2 and key[1] in _STATED
    }
