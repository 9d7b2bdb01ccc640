"""The figures on `valid` that choose a checkpoint."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.metrics import f1_score

from ohae.corpora.records import Record
from ohae.corpora.tasks import class_indices
from ohae.errors import OhaeError
from ohae.metrics.rates import auc_of
from ohae.models.heads import Heads, log_odds_of
from ohae.models.protocol import Floats


def validation_scores(logits: Mapping[str, Floats], records: Sequence[Record], heads: Heads) -> dict[str, float]:
    """Means over the heads whose labelled rows have more than one class.

    `f1` and `auc` set a head's harmless class against the rest.
    """
    by_head = []
    for name, classes in heads.items():
        labels = class_indices(records, name, classes)
        labels, values = labels[labels >= 0], logits[name][labels >= 0]
        if len(set(labels > 0)) < 2:
            continue
        predicted = values.argmax(axis=1)
        by_head.append(
            [
                f1_score(labels > 0, predicted > 0, zero_division=0),
                f1_score(labels, predicted, average="macro", zero_division=0),
                auc_of(labels > 0, log_odds_of(values, range(1, len(classes)))),
            ]
        )
    if not by_head:
        raise OhaeError("the validation rows need both harmless and hateful texts")
    return dict(zip(("f1", "macro_f1", "auc"), np.mean(by_head, axis=0).tolist(), strict=True))
