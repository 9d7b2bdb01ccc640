"""Tasks: the choices between classes that a classifier makes. They are BEEP!'s three, and one for each output."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ohae.corpora.records import Record
from ohae.outputs import output_of, tasks_of

BeepTask = Literal["gender", "bias", "hate"]

# The first class of each task is its harmless one.
CLASSES: dict[str, tuple[str, ...]] = {
    "gender": ("false", "true"),
    "bias": ("none", "gender", "others"),
    "hate": ("none", "offensive", "hate"),
}


def classes_of(task: str) -> tuple[str, ...]:
    return tasks_of([output])[task] if (output := output_of(task)) else CLASSES[task]


def class_of(record: Record, task: str) -> str | None:
    """None if the record is not labelled for the task."""
    if output := output_of(task):
        return classes_of(task)[record.labels[output]] if output in record.labels else None
    name: str | None = record.tag(task)
    return name


def class_indices(records: Sequence[Record], task: str) -> NDArray[np.int64]:
    """-1 for a record that is not labelled for the task."""
    indices: dict[str | None, int] = {None: -1} | {name: index for index, name in enumerate(classes_of(task))}
    return np.array([indices[class_of(record, task)] for record in records], dtype=np.int64)
