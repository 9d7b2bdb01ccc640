"""Fitting each output's calibration and threshold. It is given the valid sets and nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from ohae.evaluation.suite import Suite
from ohae.metrics.rates import Flags, threshold_at_recall
from ohae.models.levels import USUAL_THRESHOLD, OutputSettings
from ohae.models.protocol import Floats
from ohae.models.scores import Scores
from ohae.outputs import HATE, TOXIC

Calibration = Literal["platt", "none"]
ThresholdRule = Literal["best_f1", "at_recall", "half"]

_LEAST_SLOPE = 0.01
_THRESHOLD_STEPS = 1000
_LEAST_OF_EACH_CLASS = 10


def calibrated(
    suite: Suite, scores: Mapping[str, Scores], method: Calibration, rule: ThresholdRule
) -> dict[str, Scores]:
    """The same scores, by set, with a calibration for each output that the suite has enough labels for."""
    outputs = {}
    for output in scores[suite.reference].outputs:
        every = [name for name in suite.labelled if output in suite.sets[name].labels]
        # Corpora draw the lines of `hate` and `toxic` in different places, so those two scores follow the main one.
        main = [suite.reference] if output in (HATE, TOXIC) and suite.reference in every else every
        raw, positive = _labelled_margins(suite, scores, output, main)
        if output != HATE and min(positive.sum(), (~positive).sum()) < _LEAST_OF_EACH_CLASS:
            continue
        outputs[output] = fitted_output(raw, positive, method, rule, suite.settings.recall)
        if rule == "best_f1" and main != every:
            # The main corpus alone is so often abusive that its best threshold would flag everyday speech.
            pooled = fitted_output(
                *_labelled_margins(suite, scores, output, every), method, rule, suite.settings.recall
            )
            outputs[output] = _flagging_as(pooled, outputs[output])
    return {name: replace(each, calibration=outputs) for name, each in scores.items()}


def fitted_output(
    raw: Floats, positive: Flags, method: Calibration, rule: ThresholdRule, recall: float
) -> OutputSettings:
    slope, intercept = 1.0, 0.0
    if method == "platt":
        fitted = LogisticRegression().fit(raw[:, None], positive)
        # A model no better than chance could be given a negative slope, which would reverse its ranking.
        slope, intercept = max(float(fitted.coef_[0, 0]), _LEAST_SLOPE), float(fitted.intercept_[0])
    scores = expit(slope * raw + intercept)
    threshold = {
        "best_f1": _best_expected_f1(scores),
        "at_recall": threshold_at_recall(positive, scores, np.ones((1, len(raw))), recall)[0],
        "half": USUAL_THRESHOLD,
    }[rule]
    return OutputSettings(slope=slope, intercept=intercept, threshold=_rounded_down(threshold))


def _flagging_as(other: OutputSettings, output: OutputSettings) -> OutputSettings:
    """`output`, with the threshold at which it flags the texts that `other` flags."""
    raw = (logit(other.threshold) - other.intercept) / other.slope
    return output.model_copy(update={"threshold": _rounded_down(expit(output.calibrated(raw)))})


def _rounded_down(threshold: float) -> float:
    return min(max(int(threshold * _THRESHOLD_STEPS), 1), _THRESHOLD_STEPS - 1) / _THRESHOLD_STEPS


def _labelled_margins(
    suite: Suite, scores: Mapping[str, Scores], output: str, names: Sequence[str]
) -> tuple[Floats, Flags]:
    raw, positive = [np.empty(0)], [np.empty(0, dtype=np.bool_)]
    for name in names:
        labelled, is_positive = suite.sets[name].labels[output]
        raw.append(scores[name].logits[output][labelled])
        positive.append(is_positive[labelled])
    return np.concatenate(raw), np.concatenate(positive)


def _best_expected_f1(scores: Floats) -> float:
    """With the scores taken as probabilities. The best observed F1 of a small set jumps about far more."""
    ranked = np.sort(scores)[::-1]
    expected = 2 * ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return float(ranked[expected.argmax()])
