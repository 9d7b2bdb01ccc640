"""What the rest of the library may assume about a model."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ohae.text.normalise import Span

Floats = NDArray[np.float64]
Tasks = Mapping[str, tuple[str, ...]]
"""Class names by task, in the order of the logits. The first class is the harmless one."""

Occlusions = Sequence[Sequence[Span]]
"""For each text, the spans to hide from the model, in characters of the text as given."""


class Classifier(Protocol):
    @property
    def tasks(self) -> Tasks: ...

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        """For each task, a row of class logits per text."""
        ...
