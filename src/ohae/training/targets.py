"""What each row teaches. Beside its labels, a record may have these tags:

- `weight`: multiplies its loss.
- `auxiliary`: its class in other tasks, by name.
- `once`: it is seen in one epoch only.
"""

from collections.abc import Sequence

import numpy as np

from ohae.corpora.records import Record
from ohae.corpora.tasks import class_indices
from ohae.models.heads import Heads
from ohae.models.protocol import Floats

_AUXILIARY = "auxiliary."
"""Keeps BEEP!'s tasks `hate` and `gender` apart from the outputs of those names."""


def auxiliary_heads(records: Sequence[Record]) -> Heads:
    labels = sorted({label for record in records for label in record.tags.get("auxiliary", {}).items()})
    return {_AUXILIARY + task: tuple(name for its_task, name in labels if its_task == task) for task, _ in labels}


def target_weights(records: Sequence[Record], heads: Heads, auxiliary: Heads, balanced: bool) -> Floats:
    """For each row, the weight of each class's log-probability in its loss, with the heads side by side."""
    every = {**heads, **auxiliary}
    labelled = [class_indices(records, name, each)[:, None] == np.arange(len(each)) for name, each in heads.items()]
    for name, classes in auxiliary.items():
        given = [record.tags.get("auxiliary", {}).get(name.removeprefix(_AUXILIARY)) for record in records]
        labelled.append(np.array([[each == found for each in classes] for found in given]))
    weights: Floats = np.hstack(labelled) * np.array([[record.tags.get("weight", 1)] for record in records], float)
    if balanced:
        for task in np.split(weights, np.cumsum([len(names) for names in every.values()])[:-1], axis=1):
            task *= task.sum() / task.shape[1] / np.maximum(task.sum(axis=0), 1e-9)
    return weights / len(every)
