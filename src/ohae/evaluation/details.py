"""One model's tables by kind of hate, attacked group, behaviour and contrast pair, each averaged over its seeds."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np

from ohae.evaluation.behaviours import pairs_right, rows_by
from ohae.evaluation.figures import over_seeds
from ohae.evaluation.model_figures import behaviours_right
from ohae.evaluation.model_margins import ModelMargins
from ohae.evaluation.recall import group_recalls, kinds_of_hate, recall_by_kind
from ohae.evaluation.suite import BEHAVIOURS, CONTRAST, KMHAS, Margins, Suite
from ohae.metrics.intervals import wilson_interval
from ohae.metrics.rates import interval
from ohae.outputs import TARGETS

Rows = Iterator[dict[str, Any]]


def implicit_rows(suite: Suite, seeds: Sequence[Margins]) -> Rows:
    """Recall on each kind of the reference's hate."""
    recalls = over_seeds(recall_by_kind, suite, seeds)
    for kind, rows in kinds_of_hate(suite).items():
        yield {"kind": kind, "rows": int(rows.sum()), **interval(recalls[kind,].mean(axis=0))}


def group_rows(suite: Suite, seeds: Sequence[Margins]) -> Rows:
    """Recall on each attacked group, which is known `by` K-MHaS's labels or by the terms that a row names."""
    for (group,), values in over_seeds(group_recalls, suite.without_resamples, seeds).items():
        count = int(suite.without_resamples.sets[KMHAS].groups[group].sum())
        by = "label" if group in TARGETS else "terms"
        yield {"group": group, "by": by, "rows": count, **wilson_interval(values.mean(), count)}


def behaviour_rows(suite: Suite, seeds: Sequence[ModelMargins]) -> Rows:
    """Accuracy on each kind of behaviour case."""
    if cases := suite.sets.get(BEHAVIOURS):
        right = np.array([behaviours_right(suite, model) for model in seeds])
        for kind, rows in rows_by(cases.records, "kind").items():
            expected = ", ".join(sorted({case.tags["expected"] for case in compress(cases.records, rows)}))
            count = int(rows.sum())
            yield {"kind": kind, "expected": expected, "rows": count, **wilson_interval(right[:, rows].mean(), count)}


def contrast_rows(suite: Suite, seeds: Sequence[Margins]) -> Rows:
    """The share of pairs with both right, by style, group and keyword, with the errors on each side."""
    if pairs := suite.sets.get(CONTRAST):
        flagged = np.array([margins[CONTRAST] >= 0 for margins in seeds])
        right = np.array([pairs_right(flags) for flags in flagged])
        for tag in ("style", "group", "keyword"):
            for value, rows in rows_by(pairs.records[::2], tag).items():
                yield {
                    "by": tag,
                    "name": value,
                    "pairs": int(rows.sum()),
                    **wilson_interval(right[:, rows].mean(), int(rows.sum())),
                    "mentions_flagged": flagged[:, ::2][:, rows].mean(),
                    "attacks_caught": flagged[:, 1::2][:, rows].mean(),
                }
