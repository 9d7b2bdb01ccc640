"""The `release` block of params.yaml."""

from typing import Annotated, Literal

from pydantic import AliasChoices, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat

from ohae.evaluation.calibration import Calibration, ThresholdRule
from ohae.models.settings import NgramSettings
from ohae.settings import Name, Settings
from ohae.training.linear_settings import LinearSettings
from ohae.training.mitigations.swap_in import SwapIn
from ohae.training.settings import VariantSettings
from ohae.training.student_settings import StudentSettings

Term = Literal[
    "auc",
    "mean_auc",
    "worst_fpr_at_recall",
    "worst_restyled_recall",
    "worst_group_recall",
    "contrast_accuracy",
    "behaviours_mean",
]


class LinearMember(LinearSettings):
    """It learns from the encoder's rows, and from these."""

    harmless: dict[Name, PositiveFloat] = Field(default_factory=dict)
    """By domain, the weight of each sentence of its pool, as a harmless row."""
    recipe: VariantSettings = VariantSettings()
    """Mitigations that add to those sentences and reword them."""
    weights: dict[Name, PositiveFloat] = Field(default_factory=dict)
    """By source, a factor for the weights of all its rows."""
    frame_weight: PositiveFloat = 1
    """A further factor for the model-written frames, each of which is filled many times."""
    mention_weight: PositiveFloat = 1
    """A further factor for the pools' sentences that name a group, which are the likeliest false alarms."""
    look_alike_weight: NonNegativeFloat = 0
    """Of each model-written sentence that tells a swear word from a harmless word that holds it."""


class BlendSettings(Settings):
    shares: tuple[Annotated[float, Field(gt=0, lt=1)], ...]
    """The n-gram model's shares of the margin to try. With none, the release is always one encoder."""
    least_gain: float = Field(ge=0)
    """By the rule, over the encoder alone, which is simpler."""
    linear: LinearMember | None = None
    """The n-gram model. Without this it is a plain one, fitted on the encoder's rows."""
    ngram: NgramSettings | None = None
    """That plain one's settings, where they differ from the `ngram` block."""


class PackagedSettings(Settings):
    """The student learns the release's scores on the release's own rows, and on these."""

    unlabelled: NonNegativeInt = 20000
    """How many unlabelled comments."""
    pool: dict[Name, NonNegativeInt] = Field(default_factory=dict)
    """How many sentences of each domain's pool."""
    harmless: dict[Name, NonNegativeInt] = Field(default_factory=dict)
    """How many more of each pool's sentences it learns as harmless, whatever the release would say."""
    harmless_swap_in: SwapIn = SwapIn(amounts={}, slots={})
    """Pool sentences that are given a keyword, which it also learns as harmless."""
    harmless_weight: PositiveFloat = 0.5
    """Of each harmless sentence in the loss. No one has read the pools, so a few are not harmless."""
    recipe: VariantSettings = VariantSettings()
    """Mitigations that add to those texts and reword them."""
    temperature: PositiveFloat = 0.5
    """Divides the release's log-odds. Calibration flattens them, and a student learns more from sharper ones."""
    label_share: float = Field(default=0.3, ge=0, le=1)
    """Where a text has a label, its share of the target. The release's score is the rest."""
    label_shares: dict[Name, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    """By source, where its labels deserve another share."""
    look_alikes: NonNegativeInt = 0
    """Copies of each model-written sentence that tells a swear word from a harmless word that holds it."""
    inherit: bool = False
    """Keep the release's linear weights for `hate` and `toxic`, and learn only what they lack."""
    student: StudentSettings = StudentSettings()


class ReleaseSettings(Settings):
    rule: dict[Term, float] = Field(min_length=1, validation_alias=AliasChoices("rule", "merit"))
    """The variant with the highest weighted sum of these is released. 0.1 called it `merit`."""
    blend: BlendSettings
    calibration: Calibration
    threshold: ThresholdRule
    packaged: PackagedSettings = PackagedSettings()
