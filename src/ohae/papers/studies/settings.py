"""The further experiments. Each trial is one training."""

from typing import Annotated, Any

from pydantic import Field, NonNegativeInt

from ohae.settings import Name, Settings
from ohae.training.settings import VariantSettings

PLAIN = "plain"
"""The method that the others are compared with."""


class Amounts(Settings):
    pools: tuple[Name, ...]
    percents: tuple[Annotated[int, Field(gt=0, le=100)], ...]
    """Of a pool's sentences in `augment.pools`. A larger amount extends a smaller one."""


class LeftOut(Settings):
    """The packaged model is made once without each domain, source and step of its recipe."""

    domains: tuple[Name, ...]
    sources: tuple[Name, ...] = ()
    steps: tuple[Name, ...] = ()
    model: dict[str, Any] = Field(default_factory=dict)
    """Where these models differ from the packaged one, to save time."""
    same_data: VariantSettings | None = None
    """A further row: the baseline's encoder on the packaged model's corpora."""


class TrialSettings(Settings):
    train: dict[str, Any]
    """Where the trials differ from the shared training settings."""
    methods: dict[Name, VariantSettings]
    amounts: Amounts
    seeds: tuple[NonNegativeInt, ...]
    """Beside the default run's."""
    left_out: LeftOut


def retrained(variant: VariantSettings, changes: dict[str, Any]) -> VariantSettings:
    return variant.model_copy(update={"train": variant.train | changes})
