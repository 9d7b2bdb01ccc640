"""BEEP!'s three tasks, and a record's class in one of them or in an output."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ohae.corpora.records import Record
from ohae.models.heads import Heads, output_classes

BeepTask = Literal["gender", "bias", "hate"]

# The first class of each task is its harmless one.
CLASSES: dict[str, tuple[str, ...]] = {
    "gender": ("false", "true"),
    "bias": ("none", "gender", "others"),
    "hate": ("none", "offensive", "hate"),
}


def beep_heads(tasks: Iterable[str]) -> Heads:
    return {task: CLASSES[task] for task in tasks}


def class_indices(records: Sequence[Record], name: str, classes: tuple[str, ...] = ()) -> NDArray[np.int64]:
    """-1 for a record that is not labelled for it. Without `classes`, `name` is one of BEEP!'s tasks."""
    if classes == output_classes(name):
        return np.array([record.labels.get(name, -1) for record in records], dtype=np.int64)
    indices = {None: -1} | {each: index for index, each in enumerate(classes or CLASSES[name])}
    return np.array([indices[record.tag(name)] for record in records], dtype=np.int64)
