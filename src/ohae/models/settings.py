"""Settings of the encoders and models. Importing them loads no heavy library."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from ohae.settings import Settings


class EncoderSettings(Settings):
    checkpoint: str
    """A folder, or a Hugging Face name that may end in `@` and a revision."""
    layers: int | None = Field(default=None, ge=1)
    """Keep only the first layers."""
    latin_pieces: int | None = Field(default=None, ge=0)
    """Trim a multilingual vocabulary, keeping this many Latin pieces."""
    tokenizer: Literal["auto", "sentencepiece"] = "auto"
    """`sentencepiece` reads spiece.model itself, for KoBERT, whose declared tokenizer takes Hangul apart."""

    @property
    def name(self) -> str:
        return self.checkpoint if Path(self.checkpoint).exists() else self.checkpoint.partition("@")[0]

    @property
    def revision(self) -> str | None:
        return self.checkpoint.removeprefix(self.name)[1:] or None


class Architecture(Settings):
    pooling: Literal["cls", "mean"]
    head: Literal["linear", "two_layer", "stock"]
    dropout: float = Field(ge=0, lt=1)
    max_tokens: int = Field(default=128, ge=8, le=512)

    @model_validator(mode="after")
    def _stock_head_reads_cls(self) -> Self:
        if self.head == "stock" and self.pooling != "cls":
            raise ValueError("head: stock needs pooling: cls")
        return self


class NgramSettings(Settings):
    shortest: int = Field(ge=1)
    longest: int = Field(ge=1, le=12)
    min_texts: int = Field(ge=1)
    """Rarer n-grams are left out."""
    inverse_penalty: float = Field(gt=0)
    balanced: bool
    solver: Literal["lbfgs", "liblinear"] = "lbfgs"
    """`liblinear` is several times quicker on a large corpus. It fits only tasks with two classes."""

    @model_validator(mode="after")
    def _lengths_are_ordered(self) -> Self:
        if self.shortest > self.longest:
            raise ValueError("shortest is above longest")
        return self


class AdaptedSettings(NgramSettings):
    score_scale: float = Field(gt=0)
    """The spread that each of the start's scores is given beside the n-grams. A larger one is penalised less."""
    balance: float = Field(ge=0, le=1)
    """A class's probability is divided by its share of train, raised to this power."""


class BoostSettings(Settings):
    member: str
    """The trained member whose hidden state the trees read."""
    trees: int = Field(ge=1)
    depth: int = Field(ge=1)
    learning_rate: float = Field(gt=0, le=1)
    column_share: float = Field(gt=0, le=1)
    seed: int = Field(default=0, ge=0)
