"""A phrase in a sentence, and the settings for redrawing the words around it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydantic import Field

from ohae.settings import Settings


class Context(NamedTuple):
    text: str
    start: int
    end: int


DrawContexts = Callable[[Sequence[Context]], list[list[Context]]]
"""For each phrase, the contexts to average over."""


def own_sentence(phrases: Sequence[Context]) -> list[list[Context]]:
    """The contexts of plain occlusion."""
    return [[phrase] for phrase in phrases]


class DrawSettings(Settings):
    neighbours: int = Field(ge=0)
    """N: the tokens redrawn on each side. 0 is plain occlusion."""
    samples: int = Field(ge=0)
    seed: int = Field(ge=0)


class SamplerSettings(Settings):
    vocabulary: int = Field(ge=1)
    width: int = Field(ge=1)
    epochs: int = Field(ge=1)
    batch_size: int = Field(ge=1)
    learning_rate: float = Field(gt=0, lt=1)
    seed: int = Field(ge=0)
