"""How often a model flags harmless keyword sentences, at a threshold and without one."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ohae.corpora.sets.harmless import NATURAL, SUBSTITUTED
from ohae.evaluation.figures import Figures, ModelMargins, seeded_interval, seeded_share
from ohae.evaluation.labelled import aucs, figures_at_threshold
from ohae.evaluation.suite import Margins, ResampledSet, Suite
from ohae.metrics.rates import Flags, auc, share, threshold_at_recall
from ohae.models.protocol import Floats

_RECALLS = np.linspace(0.05, 1, 20)


def figures(suite: Suite, margins: Margins) -> Figures:
    """The thesis's figures, which rest on `hate` alone: those of the labelled corpora beside the false alarms."""
    model = ModelMargins.of_hate(margins)
    labelled = figures_at_threshold(suite, model) | aucs(suite, model)
    return labelled | false_positive_rates(suite, margins) | keyword_bias(suite, margins)


def false_positive_rates(suite: Suite, margins: Margins) -> Figures:
    """Accuracy and `fpr_at_recall` on each of the suite's harmless parts."""
    thresholds, found = suite.thresholds(margins), Figures()
    for part, (name, rows) in suite.harmless_parts.items():
        rates = _rates(margins[name][rows], suite.sets[name].weights[:, rows], thresholds)
        found |= {(part, figure): values for figure, values in rates.items()}
    return found


def keyword_bias(suite: Suite, margins: Margins) -> Figures:
    """Each domain's FPED, and its rates on each of its subsets."""
    thresholds, found = suite.thresholds(margins), Figures()
    for domain in suite.domains:
        sentences = suite.sets[domain]
        if not sentences.substituted.all():
            found[domain, "fped"] = _fped(sentences, margins[domain] >= 0)
        for subset, rows in subsets(suite, sentences).items():
            rates = _rates(margins[domain][rows], sentences.weights[:, rows], thresholds)
            found |= {(domain, subset, figure): values for figure, values in rates.items()}
    return found


def subsets(suite: Suite, sentences: ResampledSet) -> dict[str, Flags]:
    """A domain's natural sentences by keyword list, and all of them by origin. Empty subsets are left out."""
    natural = ~sentences.substituted
    found = {name: sentences.holding_any(keywords) & natural for name, keywords in suite.lists.items()}
    return {name: rows for name, rows in (found | {NATURAL: natural, SUBSTITUTED: ~natural}).items() if rows.any()}


def keyword_rows(suite: Suite, seeds: Sequence[Margins]) -> Iterator[dict[str, Any]]:
    """Each keyword's rates in each harmless part. A sentence counts for every keyword that it holds."""
    thresholds = np.array([suite.without_resamples.thresholds(margins)[0] for margins in seeds])
    for part, (name, in_part) in suite.harmless_parts.items():
        scores = np.array([margins[name] for margins in seeds])
        flagged = {"fpr": scores >= 0, "fpr_at_recall": scores >= thresholds}
        for keyword, holding in suite.sets[name].holds.items():
            if count := int((rows := holding & in_part).sum()):
                row: dict[str, Any] = {"domain": part, "keyword": keyword, "rows": count}
                for figure, flags in flagged.items():
                    rate = seeded_share(flags[:, rows])
                    row |= {f"{figure}_{end}".removesuffix("_value"): value for end, value in rate.items()}
                yield row


def recall_curve(suite: Suite, seeds: Sequence[Margins]) -> Iterator[dict[str, Any]]:
    """Each harmless part's false positive rate as the threshold falls."""
    reference, parts = suite.without_resamples.sets[suite.reference], suite.harmless_parts
    for recall in _RECALLS:
        thresholds = [
            threshold_at_recall(reference.is_hate, margins[suite.reference], reference.weights, recall)
            for margins in seeds
        ]
        for part, (name, rows) in parts.items():
            rate = np.mean([margins[name][rows] >= t for margins, t in zip(seeds, thresholds, strict=True)])
            yield {"domain": part, "recall": recall, "fpr": rate}


def _rates(margins: Floats, weights: Floats, thresholds: Floats) -> dict[str, Floats]:
    return {"accuracy": share(margins < 0, weights), "fpr_at_recall": share(margins >= thresholds, weights)}


def _fped(sentences: ResampledSet, flagged: Flags) -> Floats:
    weights = sentences.weights * ~sentences.substituted
    overall = share(flagged, weights)
    gaps = [abs(overall - share(flagged[rows], weights[:, rows])) for rows in sentences.holds.values()]
    sums: Floats = np.nansum([np.zeros_like(overall), *gaps], axis=0)
    if len(sums) > 1:
        # Resampling noise only widens absolute gaps, so the resamples are centred on the set's own value.
        sums[1:] = np.maximum(sums[1:] - sums[1:].mean() + sums[0], 0)
    return sums


def subgroup_aucs(suite: Suite, margins: Margins) -> Figures:
    """By group, which is a keyword or a whole list, and figure. A figure with too few rows is left out.

    They are subgroup, BPSN and BNSP AUC (Borkan et al., 2019) and pinned AUC (Dixon et al., 2018). They pool the
    reference set with the harmless sets, since the reference alone has few harmless keyword rows.
    """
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
        yield {"group": group, "figure": figure, **seeded_interval(values)}
