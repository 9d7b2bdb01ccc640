"""Fitting each output's calibration and threshold. It is given the valid sets and nothing else."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from ohae.corpora.sets.traffic import LENGTHS, TRAFFIC
from ohae.evaluation.suite import Suite
from ohae.evaluation.traffic import harmless_by_kind
from ohae.metrics.rates import Flags, threshold_at_fpr, threshold_at_recall
from ohae.models.levels import USUAL_THRESHOLD, OutputSettings
from ohae.models.protocol import Floats
from ohae.models.scores import Scores
from ohae.outputs import HATE, SEVERE, SEXUAL, THREAT, TOXIC, parents_among
from ohae.settings import Settings

Calibration = Literal["platt", "none"]
ThresholdRule = Literal["traffic", "best_f1", "at_recall", "half"]

_LEAST_SLOPE = 0.01
_THRESHOLD_STEPS = 1000
_LEAST_OF_EACH_CLASS = 10
_LEAST_IN_TRAFFIC = 50
"""With fewer positive rows, a fit would follow the accidents of the draw."""
_SHARE_OF_ANOTHER_OUTPUT = 0.15
_HIDING = (TOXIC, HATE, SEVERE, THREAT, SEXUAL)
_LEAST_TO_HIDE = 0.9
_LEAST_SEVERE = 0.35
"""It only describes a text that is flagged already, so a long shot gains nothing."""


class CalibrationSettings(Settings):
    calibration: Calibration
    threshold: ThresholdRule
    flagged: float = Field(default=0.025, gt=0, lt=1)
    """Under the rule `traffic`, the most of any kind's harmless texts that may get a flag."""
    hidden: float = Field(default=0.002, gt=0, lt=1)
    """The most of them that each output may hide."""
    least_threshold: float = Field(default=0.15, gt=0, lt=1)


def calibrated(suite: Suite, scores: Mapping[str, Scores], settings: CalibrationSettings) -> dict[str, Scores]:
    """The same scores, by set, with a calibration for each output that the suite has enough labels for."""
    if settings.threshold == "traffic" and TRAFFIC in suite.sets:
        outputs = _fitted_on_traffic(suite, scores, settings)
    else:
        outputs = _fitted_on_corpora(suite, scores, settings.calibration, settings.threshold)
    return {name: replace(each, calibration=outputs) for name, each in scores.items()}


def _fitted_on_traffic(
    suite: Suite, scores: Mapping[str, Scores], settings: CalibrationSettings
) -> dict[str, OutputSettings]:
    """Each other output may spend a little of the budget of false alarms, and `toxic` gets all that is left."""
    traffic, outputs = suite.sets[TRAFFIC], {}
    for name in scores[TRAFFIC].outputs:
        own = [each for each in suite.labelled if name in suite.sets[each].labels]
        sets, least = ([TRAFFIC], _LEAST_IN_TRAFFIC) if name in traffic.labels else (own, _LEAST_OF_EACH_CLASS)
        raw, positive = _labelled_margins(suite, scores, name, sets)
        method = settings.calibration if min(positive.sum(), (~positive).sum()) >= least else "none"
        outputs[name] = fitted_output(raw, positive, method, "half", suite.settings.recall)
    found = {name: expit(each.calibrated(scores[TRAFFIC].logits[name])) for name, each in outputs.items()}
    kinds = [rows for kind, rows in harmless_by_kind(traffic).items() if kind not in LENGTHS]

    def level(values: Floats, budget: float, least: float) -> float:
        """The lowest that keeps every kind of traffic within the budget."""
        lowest = max([least, *(threshold_at_fpr(rows, values, np.ones((1, len(rows))), budget)[0] for rows in kinds)])
        return min(math.ceil(lowest * _THRESHOLD_STEPS), _THRESHOLD_STEPS - 1) / _THRESHOLD_STEPS

    main, little = TOXIC if TOXIC in outputs else HATE, settings.flagged * _SHARE_OF_ANOTHER_OUTPUT
    thresholds = {n: level(found[n], little, _LEAST_SEVERE if n == SEVERE else settings.least_threshold) for n in found}
    # `hate` flags by its own score. Any other output with a parent only adds to the parent's flag.
    others = {HATE, *(outputs.keys() - parents_among(outputs).keys())} - {main}
    is_flagged = np.any([found[name] >= thresholds[name] for name in others], axis=0)
    thresholds[main] = level(np.maximum(found[main], is_flagged), settings.flagged, settings.least_threshold)
    hide = {n: level(found[n], settings.hidden, max(thresholds[n], _LEAST_TO_HIDE)) for n in _HIDING if n in outputs}
    return {
        n: o.model_copy(update={"threshold": thresholds[n], "hide_threshold": hide.get(n)}) for n, o in outputs.items()
    }


def _fitted_on_corpora(
    suite: Suite, scores: Mapping[str, Scores], method: Calibration, rule: ThresholdRule
) -> dict[str, OutputSettings]:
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
    return outputs


def fitted_output(
    raw: Floats, positive: Flags, method: Calibration, rule: ThresholdRule, recall: float
) -> OutputSettings:
    slope, intercept = 1.0, 0.0
    if method == "platt":
        fitted = LogisticRegression().fit(raw[:, None], positive)
        # A model no better than chance could be given a negative slope, which would reverse its ranking.
        slope, intercept = max(float(fitted.coef_[0, 0]), _LEAST_SLOPE), float(fitted.intercept_[0])
    scores, threshold = expit(slope * raw + intercept), USUAL_THRESHOLD
    if rule == "best_f1":
        threshold = _best_expected_f1(scores)
    elif rule == "at_recall":
        threshold = threshold_at_recall(positive, scores, np.ones((1, len(raw))), recall)[0]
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
