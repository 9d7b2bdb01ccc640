"""The labelling tasks. A record carries its class name in the tag named after the task."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ohae.corpora.records import Record

BINARY = "binary"
NOT_HATE, HATE = "not_hate", "hate"

BeepTask = Literal["gender", "bias", "hate"]

# The first class of each task is its harmless one.
CLASSES: dict[str, tuple[str, ...]] = {
    BINARY: (NOT_HATE, HATE),
    "gender": ("false", "true"),
    "bias": ("none", "gender", "others"),
    "hate": ("none", "offensive", "hate"),
}


def class_indices(records: Sequence[Record], task: str) -> NDArray[np.int64]:
    return np.array([CLASSES[task].index(record.tags[task]) for record in records], dtype=np.int64)
