"""Recall by attacked group: which groups a model fails to protect."""

import re
from collections.abc import Sequence

import numpy as np

from ohae.corpora.groups import GROUPS
from ohae.corpora.records import Record
from ohae.metrics.intervals import Rate, rate_of
from ohae.metrics.rates import Flags, threshold_at_fpr
from ohae.models.protocol import Floats
from ohae.outputs import HATE, TARGETS

FPR = 0.1
"""Groups are compared at the threshold that flags this share of the set's harmless rows."""
LEAST_ROWS = 30
"""A group with fewer hateful rows is reported, but cannot be the worst."""

_TERMS = {group: re.compile("|".join(map(re.escape, terms))) for group, terms in GROUPS.items()}


def attacked_groups(records: Sequence[Record]) -> dict[str, Flags]:
    """Each group's hateful rows: first by the corpus's target labels, then by the terms that a row names.

    A row can attack several groups. A group that no row attacks is left out.
    """
    labels = [record.labels for record in records]
    hateful = [(record.text, row) if row.get(HATE) else ("", {}) for record, row in zip(records, labels, strict=True)]
    groups = {target: [row.get(target, False) for _, row in hateful] for target in TARGETS}
    groups |= {group: [bool(terms.search(text)) for text, _ in hateful] for group, terms in _TERMS.items()}
    return {group: np.array(rows) for group, rows in groups.items() if any(rows)}


def harmless_rows(records: Sequence[Record]) -> Flags:
    """The rows that are labelled as not hate, and have no other positive label such as `toxic`."""
    labels = (record.labels for record in records)
    return np.array([HATE in row and not any(row.values()) for row in labels], dtype=np.bool_)


def recall_by_group(records: Sequence[Record], margins: Floats, fpr: float = FPR) -> dict[str, Rate]:
    """Each group's recall at the threshold that flags `fpr` of the harmless rows. Empty without such rows."""
    harmless = harmless_rows(records)
    if not harmless.any():
        return {}
    caught = margins >= threshold_at_fpr(harmless, margins, np.ones((1, len(records))), fpr)[0]
    return {group: rate_of(caught[rows]) for group, rows in attacked_groups(records).items()}
