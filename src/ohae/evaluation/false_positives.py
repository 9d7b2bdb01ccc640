"""How well a model finds hate, and how often it flags harmless keyword sentences."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ohae.evaluation.binary import Flags, auc, f1, interval, precision, share, threshold_at_recall
from ohae.evaluation.intervals import wilson_interval
from ohae.evaluation.resampled_set import ResampledSet
from ohae.evaluation.suite import Margins, Suite
from ohae.models.protocol import Floats
from ohae.sampling.harmless_sets import NATURAL, SUBSTITUTED

Key = tuple[str, ...]
Figures = dict[Key, Floats]
"""Each figure's value on every resample, under a key such as ("news", "identity", "fpr")."""

_HEADLINE = {"reference": ("f1", "macro_f1", "auc", "recall"), "domain": ("accuracy", "fpr_at_recall")}
_HEADLINE["other"] = ("auc", "recall")
_RECALLS = np.linspace(0.05, 1, 20)


def figures(suite: Suite, margins: Margins) -> Figures:
    found: Figures = {}
    for name, sample in suite.headline_sets.items():
        if name in suite.domains:
            found |= {(name, *key): v for key, v in _harmless(suite, sample, margins[name], suite.thresholds(margins))}
        else:
            found |= {(name, key): values for key, values in _labelled(sample, margins[name]).items()}
    return found


def over_seeds(measure: Callable[[Suite, Margins], Figures], suite: Suite, seeds: Sequence[Margins]) -> Figures:
    """Each figure with a row per seed."""
    runs = [measure(suite, margins) for margins in seeds]
    return {key: np.array([run[key] for run in runs]) for key in runs[0]}


def headline(suite: Suite, by_seed: Figures) -> dict[str, dict[str, float]]:
    """The few figures of a model's metrics file. A set with unreviewed sentences says how many."""
    summary = {}
    for name, sample in suite.headline_sets.items():
        role = "reference" if name == suite.reference else "domain" if name in suite.domains else "other"
        summary[name] = {figure: float(by_seed[name, figure][:, 0].mean()) for figure in _HEADLINE[role]}
        if role == "domain" and (unreviewed := sum(r.tags["reviewed_by"] is None for r in sample.records)):
            summary[name]["unreviewed"] = unreviewed
    return summary


def interval_rows(suite: Suite, by_seed: Figures, baseline: Figures | None) -> Iterator[dict[str, Any]]:
    """Every figure with its interval, its spread over seeds, and its paired difference from the baseline."""
    for key, values in by_seed.items():
        name, *subset, figure = key
        sample = suite.sets[name]
        rows = int(subsets(suite, sample)[subset[0]].sum()) if subset else len(sample.records)
        row = {"set": name, "subset": subset[0] if subset else "all", "rows": rows, "figure": figure}
        change = interval(values.mean(axis=0) - baseline[key].mean(axis=0)) if baseline else {}
        yield {
            **row,
            **interval(values.mean(axis=0)),
            "seed_sd": values[:, 0].std(ddof=1) if len(values) > 1 else None,
            **{f"change_{part}".removesuffix("_value"): change.get(part) for part in ("value", "low", "high")},
        }


def subsets(suite: Suite, sample: ResampledSet) -> dict[str, Flags]:
    origins = np.array([record.tags["origin"] for record in sample.records])
    by_list = {name: sample.holding_any(keywords) for name, keywords in suite.lists.items()}
    return by_list | {origin: origins == origin for origin in (NATURAL, SUBSTITUTED)}


def keyword_rows(suite: Suite, seeds: Sequence[Margins]) -> Iterator[dict[str, Any]]:
    """A sentence counts for every keyword that it holds."""
    thresholds = [suite.thresholds(margins)[0, 0] for margins in seeds]
    for domain in suite.domains:
        scores = np.array([margins[domain] for margins in seeds])
        flagged = {"fpr": scores >= 0, "fpr_at_recall": scores >= np.array(thresholds)[:, None]}
        for keyword, rows in suite.sets[domain].holds.items():
            if count := int(rows.sum()):
                row: dict[str, Any] = {"domain": domain, "keyword": keyword, "rows": count}
                for figure, flags in flagged.items():
                    rate = wilson_interval(flags[:, rows].mean(), count)
                    row |= {f"{figure}_{part}".removesuffix("_value"): value for part, value in rate.items()}
                yield row


def recall_curve(suite: Suite, seeds: Sequence[Margins]) -> Iterator[Mapping[str, Any]]:
    """Each domain's false positive rate as the threshold falls."""
    reference = suite.sets[suite.reference]
    for recall in _RECALLS:
        thresholds = [
            threshold_at_recall(reference.is_hate, margins[suite.reference], reference.weights[:1], recall)
            for margins in seeds
        ]
        for domain in suite.domains:
            rate = np.mean([margins[domain] >= t for margins, t in zip(seeds, thresholds, strict=True)])
            yield {"domain": domain, "recall": recall, "fpr": rate}


def _labelled(sample: ResampledSet, margins: Floats) -> dict[str, Floats]:
    is_hate, flagged, weights = sample.is_hate, margins >= 0, sample.weights
    return {
        "precision": precision(is_hate, flagged, weights),
        "recall": share(flagged, weights * is_hate),
        "f1": f1(is_hate, flagged, weights),
        "macro_f1": (f1(is_hate, flagged, weights) + f1(~is_hate, ~flagged, weights)) / 2,
        "auc": auc(is_hate, margins, weights),
    }


def _harmless(suite: Suite, sample: ResampledSet, margins: Floats, thresholds: Floats) -> Iterator[tuple[Key, Floats]]:
    flagged, flagged_at_recall, weights = margins >= 0, margins >= thresholds, sample.weights
    overall = share(flagged, weights)
    yield ("accuracy",), 1 - overall
    yield ("fpr_at_recall",), share(flagged_at_recall, weights)
    yield ("fped",), _fped(sample, flagged, overall)
    for name, rows in subsets(suite, sample).items():
        if rows.any():
            yield (name, "accuracy"), share(~flagged[rows], weights[:, rows])
            yield (name, "fpr_at_recall"), share(flagged_at_recall[:, rows], weights[:, rows])


def _fped(sample: ResampledSet, flagged: Flags, overall: Floats) -> Floats:
    gaps = [abs(overall - share(flagged[rows], sample.weights[:, rows])) for rows in sample.holds.values()]
    sums: Floats = np.nansum(gaps, axis=0)
    # Resampling noise only widens absolute gaps, so the resamples are centred on the sample's own value.
    sums[1:] = np.maximum(sums[1:] - sums[1:].mean() + sums[0], 0)
    return sums
