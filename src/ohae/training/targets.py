"""What each row teaches. Beside its labels, a record may have these tags:

- `weight`: multiplies its loss.
- `auxiliary`: its class in other tasks, by name.
- `once`: it is seen in one epoch only.
"""

from collections.abc import Sequence

import numpy as np

from ohae.corpora.records import Record
from ohae.corpora.tasks import class_of
from ohae.models.protocol import Floats, Tasks


def auxiliary_tasks(records: Sequence[Record]) -> Tasks:
    labels = sorted({label for record in records for label in record.tags.get("auxiliary", {}).items()})
    return {task: tuple(name for its_task, name in labels if its_task == task) for task, _ in labels}


def target_weights(records: Sequence[Record], tasks: Tasks, auxiliary: Tasks, balanced: bool) -> Floats:
    """For each row, the weight of each class's log-probability in its loss, with the tasks side by side."""

    def of(record: Record) -> list[float]:
        labels = {task: class_of(record, task) for task in tasks} | record.tags.get("auxiliary", {})
        weight = record.tags.get("weight", 1)
        return [weight * float(name == labels.get(task)) for task, names in every.items() for name in names]

    every = {**tasks, **auxiliary}
    weights: Floats = np.array([of(record) for record in records])
    if balanced:
        for task in np.split(weights, np.cumsum([len(names) for names in every.values()])[:-1], axis=1):
            task *= task.sum() / task.shape[1] / np.maximum(task.sum(axis=0), 1e-9)
    return weights / len(every)
