"""Which hate a model misses, at the threshold that catches the set share of it overall."""

import numpy as np

from ohae.evaluation.binary import Flags, share
from ohae.evaluation.false_positives import Figures
from ohae.evaluation.suite import RESTYLED, Margins, Suite


def restyled_recall(suite: Suite, margins: Margins) -> dict[str, float]:
    """Recall of the reference set's hateful texts as they are, and in each style."""
    threshold, reference = suite.thresholds(margins)[0, 0], suite.sets[suite.reference]
    styles = np.array([record.tags["style"] for record in suite.sets[RESTYLED].records])
    caught = {"original": margins[suite.reference][reference.is_hate] >= threshold}
    caught |= {str(style): margins[RESTYLED][styles == style] >= threshold for style in dict.fromkeys(styles)}
    return {style: float(flags.mean()) for style, flags in caught.items()}


def kinds_of_hate(suite: Suite) -> dict[str, Flags]:
    """`offensive` is BEEP!'s milder label, which is mostly implicit. Kinds without a text are left out."""
    sample = suite.sets[suite.reference]
    labels = np.array([record.tags.get("hate") for record in sample.records])
    kinds = {"offensive": labels == "offensive", "hate": labels == "hate"}
    kinds["no_keyword"] = ~sample.holding_any(list(sample.holds))
    return {kind: rows & sample.is_hate for kind, rows in kinds.items() if (rows & sample.is_hate).any()}


def recall_by_kind(suite: Suite, margins: Margins) -> Figures:
    caught, weights = margins[suite.reference] >= suite.thresholds(margins), suite.sets[suite.reference].weights
    return {(kind,): share(caught, weights * rows) for kind, rows in kinds_of_hate(suite).items()}
