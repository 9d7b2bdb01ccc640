"""The sizes of a hashed model."""

from typing import Annotated, Literal

from pydantic import Field

from ohae.models.hashed.features import FEWEST_ROWS
from ohae.settings import Settings


class Shape(Settings):
    """The file takes about `rows` × (`dimension` + outputs) + `buckets` bytes, and any wide table's."""

    features: Literal[1] = 1
    """The version of the hashing."""
    rows: int = Field(default=172_000, ge=FEWEST_ROWS, le=2**24)
    dimension: int = Field(default=48, ge=0, le=256)
    """Of an n-gram's vector. At 0 only the linear path is left."""
    dilations: tuple[Annotated[int, Field(ge=1)], ...] = (1, 3)
    """One for each convolution of width 3. With none, the vectors are pooled as they are."""
    channels: int = Field(default=64, ge=1, le=512)
    hidden: int = Field(default=128, ge=1, le=1024)
    """The width of the layer after pooling."""
    buckets: int = Field(default=2**19, ge=1, le=2**24)
    """For the n-grams' rarity, and for corrections."""
