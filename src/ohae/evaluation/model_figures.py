"""All of one model's figures on a suite, and the few by which a release is chosen."""

import math
from statistics import fmean

import numpy as np

from ohae.corpora.cases import LOOK_ALIKES
from ohae.corpora.sets.traffic import TRAFFIC
from ohae.evaluation.behaviours import cases_right, pairs_right, rows_by
from ohae.evaluation.false_positives import false_positive_rates, keyword_bias
from ohae.evaluation.figures import Figures, ModelMargins, lowest
from ohae.evaluation.labelled import aucs, figures_at_threshold, figures_in_use, profanity_aucs
from ohae.evaluation.recall import recall_lost, restyled_recall, worst_group_recall
from ohae.evaluation.suite import BEHAVIOURS, CONTRAST, KMHAS, RESTYLED, Suite
from ohae.evaluation.traffic import output_figures, traffic_figures
from ohae.metrics.rates import Flags, share
from ohae.outputs import SELF_HARM, SEXUAL, THREAT


def main_figures(suite: Suite, model: ModelMargins) -> Figures:
    """The figures that models are compared by. They need no keyword to be matched."""
    return (
        figures_at_threshold(suite, model)
        | aucs(suite, model)
        | false_positive_rates(suite, model.hate)
        | worst_group_recall(suite, model.hate)
        | recall_lost(suite, model.hate)
        | _case_figures(suite, model)
        | traffic_figures(suite, model)
    )


def all_figures(suite: Suite, model: ModelMargins) -> Figures:
    """Those, with each output, calibration, the budgets of false alarms and the bias between keywords."""
    further = profanity_aucs(suite, model) | figures_in_use(suite, model) | keyword_bias(suite, model.hate)
    return main_figures(suite, model) | output_figures(suite, model) | further


def key_figures(suite: Suite, model: ModelMargins) -> dict[str, float]:
    """The terms of the release rule, without resampling. Those that the suite cannot give are left out.

    They are `auc` on the reference; `mean_auc` over every labelled corpus and `hate` and `toxic`;
    `worst_fpr_at_recall` over the domains' natural sentences; `worst_restyled_recall`; `worst_group_recall`;
    `contrast_accuracy`; `behaviours_mean`; and `traffic_recall`, on the comments.
    """
    suite = suite.without_resamples
    found = {key: float(values[0]) for key, values in main_figures(suite, model).items() if not math.isnan(values[0])}
    areas = [value for key, value in found.items() if key[-1].endswith("auc")]
    rates = [found[key] for domain in suite.domains if (key := (domain, "fpr_at_recall")) in found]
    terms = {
        "auc": found.get((suite.reference, "auc")),
        "mean_auc": fmean(areas) if areas else None,
        "worst_fpr_at_recall": max(rates, default=None),
        "worst_restyled_recall": min(restyled_recall(suite, model.hate).values()) if RESTYLED in suite.sets else None,
        "worst_group_recall": found.get((KMHAS, "worst_group_recall")),
        "contrast_accuracy": found.get((CONTRAST, "accuracy")),
        "behaviours_mean": found.get((BEHAVIOURS, "mean")),
        "traffic_recall": found.get((TRAFFIC, "comments", "recall")),
    }
    return {term: value for term, value in terms.items() if value is not None}


def behaviours_right(suite: Suite, model: ModelMargins) -> Flags:
    """Whether the model gives each of the suite's behaviour cases its expected answer."""
    return cases_right(
        suite.sets[BEHAVIOURS].records, {name: model.flags(name, BEHAVIOURS) for name in model.by_output}
    )


def _case_figures(suite: Suite, model: ModelMargins) -> Figures:
    found: Figures = {}
    if pairs := suite.sets.get(CONTRAST):
        # Harmless rows are resampled among themselves, so their weights draw whole pairs.
        found[CONTRAST, "accuracy"] = share(pairs_right(model.hate[CONTRAST] >= 0), pairs.weights[:, ::2])
    if cases := suite.sets.get(BEHAVIOURS):
        right = behaviours_right(suite, model)
        by_kind = [share(right[rows], cases.weights[:, rows]) for rows in rows_by(cases.records, "kind").values()]
        found |= {(BEHAVIOURS, "mean"): np.nanmean(by_kind, axis=0), (BEHAVIOURS, "worst"): lowest(by_kind)}
        expecting = rows_by(cases.records, "expected")
        parts = {name: expecting[name] for name in (THREAT, SEXUAL, SELF_HARM) if name in expecting}
        parts["look_alikes"] = np.isin([case.tags["kind"] for case in cases.records], LOOK_ALIKES)
        found |= {
            (BEHAVIOURS, n): share(right[rows], cases.weights[:, rows]) for n, rows in parts.items() if rows.any()
        }
    return found
