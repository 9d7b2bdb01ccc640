"""Which hate a model misses: by style, by kind and by attacked group."""

import numpy as np

from ohae.evaluation.behaviours import rows_by
from ohae.evaluation.figures import Figures, lowest
from ohae.evaluation.groups import FPR, LEAST_ROWS
from ohae.evaluation.suite import KMHAS, RESTYLED, Margins, Suite
from ohae.metrics.rates import Flags, share, threshold_at_fpr

ORIGINAL = "original"


def restyled_recall(suite: Suite, margins: Margins) -> dict[str, float]:
    """Recall of the reference's hateful texts as they are and in each style, at the `fpr_at_recall` threshold."""
    threshold = suite.without_resamples.thresholds(margins)[0, 0]
    caught = {ORIGINAL: margins[suite.reference][suite.sets[suite.reference].is_hate] >= threshold}
    caught |= {style: margins[RESTYLED][rows] >= threshold for style, rows in _styles(suite).items()}
    return {style: float(flags.mean()) for style, flags in caught.items()}


def recall_lost(suite: Suite, margins: Margins) -> Figures:
    """The original recall less that in each style, and the largest such loss."""
    reference, thresholds = suite.sets[suite.reference], suite.thresholds(margins)
    of_originals = reference.weights[:, reference.is_hate]
    original = share(margins[suite.reference][reference.is_hate] >= thresholds, of_originals)
    lost: Figures = {}
    for style, rows in _styles(suite).items():
        # A style that rewords every hateful text is drawn with its originals, which pairs the two recalls.
        weights = of_originals if rows.sum() == reference.is_hate.sum() else suite.sets[RESTYLED].weights[:, rows]
        lost[RESTYLED, style, "recall_lost"] = original - share(margins[RESTYLED][rows] >= thresholds, weights)
    return lost | {(RESTYLED, "recall_lost"): -lowest([-values for values in lost.values()])} if lost else {}


def kinds_of_hate(suite: Suite) -> dict[str, Flags]:
    """`offensive` is BEEP!'s milder label, which is mostly implicit. Kinds without a text are left out."""
    reference = suite.sets[suite.reference]
    labels = np.array([record.tags.get("hate") for record in reference.records])
    kinds = {"offensive": labels == "offensive", "hate": labels == "hate"}
    kinds["no_keyword"] = ~reference.holding_any(list(reference.holds))
    return {kind: rows & reference.is_hate for kind, rows in kinds.items() if (rows & reference.is_hate).any()}


def recall_by_kind(suite: Suite, margins: Margins) -> Figures:
    """On the reference, at the `fpr_at_recall` threshold."""
    caught, weights = margins[suite.reference] >= suite.thresholds(margins), suite.sets[suite.reference].weights
    return {(kind,): share(caught, weights * rows) for kind, rows in kinds_of_hate(suite).items()}


def group_recalls(suite: Suite, margins: Margins) -> Figures:
    """On K-MHaS, by attacked group. Each resample finds its own threshold."""
    kmhas = suite.sets.get(KMHAS)
    if kmhas is None or not kmhas.harmless.any():
        return {}
    scores, weights = margins[KMHAS], kmhas.weights
    thresholds = threshold_at_fpr(kmhas.harmless, scores, weights, FPR)[:, None]
    return {(group,): share(scores[rows] >= thresholds, weights[:, rows]) for group, rows in kmhas.groups.items()}


def worst_group_recall(suite: Suite, margins: Margins) -> Figures:
    """The lowest of `group_recalls` among the groups with enough rows, if there are any."""
    by_group = group_recalls(suite, margins)
    large = [values for (group,), values in by_group.items() if suite.sets[KMHAS].groups[group].sum() >= LEAST_ROWS]
    return {(KMHAS, "worst_group_recall"): lowest(large)} if large else {}


def _styles(suite: Suite) -> dict[str, Flags]:
    return rows_by(suite.sets[RESTYLED].records, "style") if RESTYLED in suite.sets else {}
