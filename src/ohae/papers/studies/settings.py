"""The further experiments. Each trial is one training."""

from typing import Annotated, Any

from pydantic import Field, NonNegativeInt

from ohae.settings import Name, Settings
from ohae.training.settings import VariantSettings

PLAIN, NONE = "plain", "none"
"""The method that the others are compared with, and the trial that leaves no domain out."""


class Amounts(Settings):
    pools: tuple[Name, ...]
    percents: tuple[Annotated[int, Field(gt=0, le=100)], ...]
    """Of a pool's sentences in `augment.pools`. A larger amount extends a smaller one."""


class LeftOut(Settings):
    train: dict[str, Any] | None = None
    """Where it differs from the released variant's training, if not as `trials.train` says."""
    domains: dict[Name, tuple[Name, ...]]
    """Each domain, with the augmentation pools that go with it."""

    def recipe(self, released: VariantSettings, domain: str, trials_train: dict[str, Any]) -> VariantSettings:
        """The released variant without the domain's augmentation pools."""
        pools = tuple(pool for pool in released.augment if pool not in self.domains[domain])
        changes = trials_train if self.train is None else self.train
        return retrained(released, changes).model_copy(update={"augment": pools})


class TrialSettings(Settings):
    train: dict[str, Any]
    """Where the trials differ from the shared training settings."""
    methods: dict[Name, VariantSettings]
    amounts: Amounts
    released: Name
    """The variant that the release is made from."""
    seeds: tuple[NonNegativeInt, ...]
    """Beside the default run's."""
    left_out: LeftOut


def retrained(variant: VariantSettings, changes: dict[str, Any]) -> VariantSettings:
    return variant.model_copy(update={"train": variant.train | changes})
