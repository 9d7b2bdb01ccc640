"""The `release` block of params.yaml, and the ensembles' members that start as the release does."""

from typing import Annotated, Literal, Self

from pydantic import Field

from ohae.evaluation.calibration import CalibrationSettings
from ohae.models.settings import AdaptedSettings
from ohae.settings import Name, Settings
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


class GradedMemberSettings(Settings):
    start: PackagedSettings
    grades_from: tuple[Name, ...] = ()
    """The sources, among the start's rows, whose grades the head's n-grams also learn."""
    head: AdaptedSettings

    def with_seed(self, seed: int) -> Self:
        model = self.start.model.model_copy(update={"seed": seed})
        return self.model_copy(update={"start": self.start.model_copy(update={"model": model})})
