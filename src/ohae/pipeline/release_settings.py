"""The `release` block of params.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from ohae.evaluation.calibration import CalibrationSettings
from ohae.settings import Settings
from ohae.training.settings import PassageSettings, VariantSettings

Term = Literal[
    "auc",
    "mean_auc",
    "worst_fpr_at_recall",
    "worst_restyled_recall",
    "worst_group_recall",
    "contrast_accuracy",
    "behaviours_mean",
    "traffic_recall",
]


class BlendSettings(Settings):
    shares: tuple[Annotated[float, Field(ge=0, lt=1)], ...]
    """The packaged model's shares of the log-odds to try, beside the best variant. With none, it is the release."""
    least_gain: float = Field(ge=0)
    """By the rule, over the packaged model alone, which is far quicker."""


class PackagedSettings(Settings):
    recipe: VariantSettings
    """Mitigations that add to the main corpus's rows and reword them."""
    model: PassageSettings


class ReleaseSettings(CalibrationSettings):
    rule: dict[Term, float] = Field(min_length=1)
    """The model with the highest weighted sum of these is released."""
    blend: BlendSettings
    packaged: PackagedSettings
