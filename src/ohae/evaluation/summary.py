"""A model's figures as its metrics file, and as tables with intervals that average its seeds."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np

from ohae.corpora.sets.traffic import LENGTHS, TRAFFIC
from ohae.evaluation.behaviours import pairs_right, rows_by
from ohae.evaluation.false_positives import subsets
from ohae.evaluation.figures import (
    Figures,
    Key,
    ModelMargins,
    mean_over_seeds,
    over_seeds,
    seed_sd,
    seeded_interval,
    seeded_share,
)
from ohae.evaluation.labelled import BUDGETS, NINE_LABELS, budget_name, figure_name
from ohae.evaluation.model_figures import behaviours_right
from ohae.evaluation.recall import group_recalls, kinds_of_hate, recall_by_kind
from ohae.evaluation.suite import BEHAVIOURS, CONTRAST, KMHAS, RESTYLED, Margins, Suite
from ohae.evaluation.traffic import OUTPUTS
from ohae.metrics.intervals import wilson_interval
from ohae.metrics.rates import interval
from ohae.models.protocol import Floats
from ohae.outputs import HATE, PROFANITY, TARGETS, TOXIC

CHANGE_COLUMNS = {"baseline": "change", "control": "change_from_control"}
"""The models that all are set against, each with its column in the table of intervals."""

_IN_USE = ("calibration_error", *(budget_name(f, percent) for percent in BUDGETS for f in ("precision", "recall")))
Rows = Iterator[dict[str, Any]]


def _mean_value(by_seed: Floats) -> float:
    return float(by_seed[:, 0].mean())


def headline(
    suite: Suite, by_seed: Figures, summarise: Callable[[Floats], Any] = _mean_value
) -> dict[str, dict[str, Any]]:
    """A model's metrics file: means over the seeds. A set with unreviewed sentences says how many.

    `ohae compare` calls this too, on sets without their texts, and keeps each figure's resamples through `summarise`.
    """
    means = {key: summarise(values) for key, values in by_seed.items()}

    def of(name: str, *figures: str, output: str = HATE) -> dict[str, float]:
        return {f: means[key] for f in figures if (key := (name, figure_name(output, f))) in means}

    summary: dict[str, dict[str, Any]] = {}
    for name in suite.labelled:
        at_threshold = ("f1", "macro_f1") if name == suite.reference else ("macro_f1",) if name == KMHAS else ()
        summary[name] = of(name, *at_threshold, "auc", "recall", *_IN_USE)
    if (KMHAS, "macro_f1") in means:
        nine = (KMHAS, NINE_LABELS) in means
        summary[KMHAS] |= {"macro_f1": means[KMHAS, NINE_LABELS if nine else "macro_f1"], "labels": 9 if nine else 2}
    for part, (name, rows) in suite.harmless_parts.items():
        summary[part] = of(part, "accuracy", "fpr_at_recall")
        records = [record for record, kept in zip(suite.sets[name].records, rows, strict=True) if kept]
        if unreviewed := sum(record.tags.get("reviewed_by") is None for record in records):
            summary[part]["unreviewed"] = unreviewed
    for output in (TOXIC, PROFANITY):
        summary[output] = {n: found for n in suite.labelled if (found := of(n, "auc", *_IN_USE, output=output))}
    for (name, *path), value in means.items():
        if len(path) == 2 and path[0] == OUTPUTS:
            output, _, figure = path[1].rpartition(".")
            summary.setdefault(OUTPUTS, {}).setdefault(output, {})[figure] = value
        elif name == TRAFFIC:
            summary.setdefault("length" if path[0] in LENGTHS else TRAFFIC, {}).setdefault(path[0], {})[path[1]] = value
    lost = {key[1] if len(key) == 3 else "worst": value for key, value in means.items() if key[0] == RESTYLED}
    summary |= {
        "groups": {"worst_recall": means[worst]} if (worst := (KMHAS, "worst_group_recall")) in means else {},
        CONTRAST: of(CONTRAST, "accuracy"),
        BEHAVIOURS: {key[1]: value for key, value in means.items() if key[0] == BEHAVIOURS},
        "recall_lost": lost,
    }
    return {name: figures for name, figures in summary.items() if figures}


def interval_rows(
    suite: Suite, by_seed: Figures, baseline: Figures | None, control: Figures | None = None
) -> Iterator[dict[str, Any]]:
    """Every figure with its interval, its spread over seeds, and its paired changes from the baseline and control."""
    for key, values in by_seed.items():
        name, *subset, figure = key
        row: dict[str, Any] = {"set": name, "subset": subset[0] if subset else "all"}
        row |= {"rows": _rows(suite, key), "figure": figure, **seeded_interval(values)}
        for column, other in zip(CHANGE_COLUMNS.values(), (baseline, control), strict=True):
            theirs = (other or {}).get(key)
            change = {} if theirs is None else dict(interval(mean_over_seeds(values) - mean_over_seeds(theirs)))
            row |= {f"{column}_{end}".removesuffix("_value"): change.get(end) for end in ("value", "low", "high")}
        yield row


def _rows(suite: Suite, key: Key) -> int:
    name, *subset, _ = key
    if subset and subset != [OUTPUTS]:
        whole, tag = suite.sets[name], {RESTYLED: "style", TRAFFIC: "kind"}.get(name)
        return int((rows_by(whole.records, tag) if tag else subsets(suite, whole))[subset[0]].sum())
    return len(suite.sets[name].records) if name not in (parts := suite.harmless_parts) else int(parts[name][1].sum())


def implicit_rows(suite: Suite, seeds: Sequence[Margins]) -> Rows:
    """Recall on each kind of the reference's hate."""
    recalls = over_seeds(recall_by_kind, suite, seeds)
    for kind, rows in kinds_of_hate(suite).items():
        yield {"kind": kind, "rows": int(rows.sum()), **seeded_interval(recalls[kind,])}


def group_rows(suite: Suite, seeds: Sequence[Margins]) -> Rows:
    """Recall on each attacked group, which is known `by` K-MHaS's labels or by the terms that a row names."""
    for (group,), values in over_seeds(group_recalls, suite.without_resamples, seeds).items():
        count = int(suite.without_resamples.sets[KMHAS].groups[group].sum())
        by = "label" if group in TARGETS else "terms"
        recall = {**wilson_interval(values.mean(), count), "seed_sd": seed_sd(values[:, 0])}
        yield {"group": group, "by": by, "rows": count, **recall}


def behaviour_rows(suite: Suite, seeds: Sequence[ModelMargins]) -> Rows:
    """Accuracy on each kind of behaviour case."""
    if cases := suite.sets.get(BEHAVIOURS):
        right = np.array([behaviours_right(suite, model) for model in seeds])
        for kind, rows in rows_by(cases.records, "kind").items():
            expected = ", ".join(sorted({case.tags["expected"] for case in compress(cases.records, rows)}))
            yield {"kind": kind, "expected": expected, "rows": int(rows.sum()), **seeded_share(right[:, rows])}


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
                    **seeded_share(right[:, rows]),
                    "mentions_flagged": flagged[:, ::2][:, rows].mean(),
                    "attacks_caught": flagged[:, 1::2][:, rows].mean(),
                }
