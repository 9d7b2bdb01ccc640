"""Settings of distilling into a hashed model. Importing them loads no heavy library."""

from typing import Annotated

from pydantic import Field

from ohae.models.hashed.shape import Shape
from ohae.outputs import HATE, TOXIC
from ohae.settings import Settings


class StudentSettings(Settings):
    shape: Shape = Shape()
    conditional: bool = False
    """Answer `hate` given `toxic`, and each target given `hate`, so that neither can outscore its condition."""
    by_sentence: bool = False
    """Also score each sentence of a text alone."""
    epochs: int = Field(default=5, ge=1)
    batch_size: int = Field(default=128, ge=1)
    learning_rate: float = Field(default=0.003, gt=0, lt=1)
    """AdamW's, for the layers. Every rate falls in a line to 0."""
    weight_decay: float = Field(default=0.05, ge=0)
    vector_rate: float = Field(default=0.05, gt=0)
    linear_rate: float = Field(default=0.05, gt=0)
    """Adagrad's, for the n-grams' vectors and for their linear weights."""
    damping: float = Field(default=1.0, gt=0)
    """Adagrad's starting sum of squares. More of it makes rare n-grams learn less."""
    feature_dropout: float = Field(default=0.2, ge=0, lt=1)
    """The share of n-grams that each step hides."""
    dropout: float = Field(default=0.1, ge=0, lt=1)
    """After pooling."""
    output_weights: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=lambda: {HATE: 1.0, TOXIC: 1.0})
    other_outputs_weight: float = Field(default=0.25, ge=0)
    seed: int = Field(default=0, ge=0)
