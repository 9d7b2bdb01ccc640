"""What the rest of the library may assume about a model of any kind."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ohae.text.normalise import Span

Floats = NDArray[np.float64]
Occlusions = Sequence[Sequence[Span]]
"""For each text, the spans to hide from the model, in characters of the text as given."""


class Scorer(Protocol):
    """A kind that can be saved also has `save(folder)` and `load(folder, manifest)`, and a line in `loading.KINDS`."""

    @property
    def outputs(self) -> Sequence[str]: ...

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        """Raw log-odds, with a row for each text and a column for each output. There may be no texts."""
        ...


def blanked(texts: Sequence[str], occluded: Occlusions | None) -> Sequence[str]:
    """Occlusion for a model that reads n-grams: spaces take the hidden characters' places."""

    def blank(text: str, spans: Sequence[Span]) -> str:
        for start, end in spans:
            text = text[:start] + " " * (end - start) + text[end:]
        return text

    return texts if occluded is None else [blank(text, spans) for text, spans in zip(texts, occluded, strict=True)]


def without_occluded(texts: Sequence[str], occluded: Occlusions | None) -> list[str]:
    """Occlusion for a model whose reading is unknown: the hidden characters are left out."""
    if occluded is None:
        return list(texts)
    return [
        "".join(character for at, character in enumerate(text) if not any(start <= at < end for start, end in spans))
        for text, spans in zip(texts, occluded, strict=True)
    ]
