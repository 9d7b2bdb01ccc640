"""How well the model-made grades agree with the people who labelled the same texts."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ohae.corpora.records import Record
from ohae.metrics.rates import auc_of
from ohae.outputs import HATE, TOXIC


def agreement(labelled: Iterable[Record]) -> dict[str, dict[str, float]]:
    """By corpus: its graded rows, and the AUC of each grade against people's labels of `toxic` and `hate`."""
    by_source = defaultdict(list)
    for record in labelled:
        if "grade" in record.tags:
            by_source[record.source].append(record)
    found: dict[str, dict[str, float]] = {}
    for source, records in by_source.items():
        found[source] = {"rows": len(records)}
        for place, output in enumerate((TOXIC, HATE)):
            known = [record for record in records if output in record.labels]
            positive = np.array([record.labels[output] for record in known])
            if positive.any() and not positive.all():
                # The other grade breaks ties.
                grades = np.array([float(r.tags["grade"][place] + r.tags["grade"][1 - place]) for r in known])
                found[source][f"{output}_auc"] = auc_of(positive, grades)
    return found
