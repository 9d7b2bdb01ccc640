"""What a model flags in ordinary traffic at its own thresholds, and how well each of its outputs ranks."""

from collections.abc import Iterator

import numpy as np

from ohae.corpora.sets.traffic import TRAFFIC, is_harmless
from ohae.evaluation.behaviours import rows_by
from ohae.evaluation.figures import Figures, ModelMargins
from ohae.evaluation.suite import KMHAS, ResampledSet, Suite
from ohae.metrics.rates import Flags, auc, average_precision, share
from ohae.outputs import SEVERE, TOXIC

OUTPUTS = "outputs"
_COMMENTS = "comments"
"""The kind of traffic that holds enough abuse for a recall."""


def harmless_by_kind(traffic: ResampledSet) -> dict[str, Flags]:
    harmless = np.array(list(map(is_harmless, traffic.records)))
    kinds = {kind: rows & harmless for kind, rows in rows_by(traffic.records, "kind").items()}
    return {kind: rows for kind, rows in kinds.items() if rows.any()}


def traffic_figures(suite: Suite, model: ModelMargins) -> Figures:
    """The share of each kind's harmless texts that gets any flag, and the same for its toxic and severe comments."""
    if not (traffic := suite.sets.get(TRAFFIC)):
        return {}
    flagged = np.any([model.flags(output, TRAFFIC) for output in model.by_output], axis=0)
    parts = {(kind, "flagged"): rows for kind, rows in harmless_by_kind(traffic).items()}
    comments = rows_by(traffic.records, "kind").get(_COMMENTS, False)
    for figure, output in (("recall", TOXIC), ("severe_recall", SEVERE)):
        if output in traffic.labels and (rows := traffic.labels[output][1] & comments).any():
            parts[_COMMENTS, figure] = rows
    return {(TRAFFIC, *key): share(flagged[rows], traffic.weights[:, rows]) for key, rows in parts.items()}


def output_figures(suite: Suite, model: ModelMargins) -> Figures:
    """Each output's AUC, average precision and recall, on the first set that labels it both ways."""
    found: Figures = {}
    for output, margins in model.by_output.items():
        for each in _sets_labelling(suite, output):
            rows, positive = each.labels[output]
            ranked = positive[rows], margins[each.name][rows], each.weights[:, rows]
            recall = share(model.flags(output, each.name)[positive], each.weights[:, positive])
            figures = {"auc": auc(*ranked), "ap": average_precision(*ranked), "recall": recall}
            found |= {(each.name, OUTPUTS, f"{output}.{figure}"): values for figure, values in figures.items()}
            break
    return found


def _sets_labelling(suite: Suite, output: str) -> Iterator[ResampledSet]:
    """K-MHaS comes first, since people labelled it, and then the traffic, which a model graded."""
    for name in (KMHAS, TRAFFIC, *suite.labelled):
        if (each := suite.sets.get(name)) and output in each.labels:
            rows, positive = each.labels[output]
            if positive.any() and rows.all() | (name != KMHAS) and not positive[rows].all():
                yield each
