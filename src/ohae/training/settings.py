"""Settings of training. Importing them loads no heavy library."""

from typing import Literal

from pydantic import Field

from ohae.corpora.tasks import BeepTask
from ohae.models.settings import Architecture
from ohae.settings import Name, Settings


class TrainSettings(Architecture):
    encoder: Name
    epochs: int = Field(ge=1)
    batch_size: int = Field(ge=1)
    learning_rate: float = Field(gt=0, lt=1)
    embedding_factor: float = Field(default=1, ge=0)
    """The word embeddings learn at this multiple of the rate."""
    weight_decay: float = Field(default=0.01, ge=0)
    """AdamW's; at 0 it is Adam."""
    schedule: Literal["linear", "halve_on_drop"] = "linear"
    warmup: float = Field(default=0.1, ge=0, lt=1)
    """The share of the steps in which a linear schedule rises."""
    clip: float | None = Field(default=1.0, gt=0)
    group_by_length: bool = True
    frozen: bool = False
    oversample: bool = False
    validate_every: int = Field(default=100, ge=1)
    select_by: Literal["f1", "macro_f1", "auc"] = "macro_f1"


class MemberSettings(TrainSettings):
    tasks: tuple[BeepTask, ...] = Field(min_length=1)
    """Oversampling evens out the first."""
    seed: int = Field(default=0, ge=0)


class SocSettings(Settings):
    keywords: Name
    alpha: float = Field(ge=0)
    occurrences: int | None = Field(ge=1)
    """Estimate the penalty from this many occurrences a batch; null computes it exactly."""


class VariantSettings(Settings):
    augment: tuple[Name, ...] = ()
    soc: SocSettings | None = None
