"""Threshold-free bias: subgroup, BPSN and BNSP AUC (Borkan et al., 2019) and pinned AUC (Dixon et al., 2018).

They pool the reference set with the harmless sets, since the reference alone has few harmless keyword rows.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ohae.evaluation.figures import Figures
from ohae.evaluation.suite import Margins, Suite
from ohae.metrics.rates import auc, interval


def subgroup_aucs(suite: Suite, margins: Margins) -> Figures:
    """By group, which is a keyword or a whole list, and figure. A figure with too few rows is left out."""
    names = [suite.reference, *suite.domains]
    sets = [suite.sets[name] for name in names]
    scores = np.concatenate([margins[name] for name in names])
    is_hate = np.concatenate([each.is_hate for each in sets])
    weights = np.hstack([each.weights for each in sets])
    groups = suite.lists | {keyword: [keyword] for keyword in sets[0].holds}
    found: Figures = {}
    for name, keywords in groups.items():
        inside = np.concatenate([each.holding_any(keywords) for each in sets])
        # BPSN: background positives, subgroup negatives. BNSP: the reverse.
        for figure, rows in {"subgroup_auc": inside, "bpsn": inside != is_hate, "bnsp": inside == is_hate}.items():
            if min(is_hate[rows].sum(), (~is_hate[rows]).sum()) >= suite.settings.min_group_rows:
                found[name, figure] = auc(is_hate[rows], scores[rows], weights[:, rows])
        if (name, "subgroup_auc") in found:
            # The group and the whole set weigh the same, without the noise of sampling from the latter.
            found[name, "pinned_auc"] = auc(is_hate, scores, weights * (inside / inside.sum() + 1 / len(inside)))
    return found


def subgroup_rows(by_seed: Figures) -> Iterator[dict[str, Any]]:
    """Each figure's mean over the seeds, with its interval."""
    for (group, figure), values in by_seed.items():
        yield {"group": group, "figure": figure, **interval(values.mean(axis=0))}
