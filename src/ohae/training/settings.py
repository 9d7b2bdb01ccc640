"""Settings of training. Importing them loads no heavy library."""

from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, ModelWrapValidatorHandler, create_model, model_validator

from ohae.corpora.tasks import BeepTask
from ohae.models.settings import Architecture
from ohae.settings import Name, Settings
from ohae.training.mitigation import Mitigation, mitigation_class, mitigation_files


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
    balanced: bool = False
    """Weigh each class by the inverse of its share, in every task."""
    validate_every: int = Field(default=100, ge=1)
    select_by: Literal["f1", "macro_f1", "auc"] = "macro_f1"


class MemberSettings(TrainSettings):
    tasks: tuple[BeepTask, ...] = Field(min_length=1)
    """Oversampling evens out the first."""
    seed: int = Field(default=0, ge=0)


class VariantSettings(Settings):
    """Any other key names a mitigation. They apply in the order in which they are written."""

    model_config = ConfigDict(extra="allow")

    augment: tuple[Name, ...] = ()
    train: dict[str, Any] = Field(default_factory=dict)
    """Where it differs from the shared training settings."""

    @model_validator(mode="wrap")
    @classmethod
    def _read_mitigations(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        variant = validate(given)
        extra = variant.model_extra or {}
        if unknown := extra.keys() - mitigation_files():
            raise ValueError(f"{min(unknown)} is not a parameter; the mitigations are {', '.join(mitigation_files())}")
        # Through a model of its own, so that an error's location names the mitigation.
        fields: dict[str, Any] = {name: mitigation_class(name) for name in extra}
        extra.update(create_model("Mitigations", **fields).model_validate(extra))
        return variant

    @property
    def mitigations(self) -> dict[str, Mitigation]:
        return self.model_extra or {}

    def __str__(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def training(self, shared: TrainSettings) -> TrainSettings:
        return TrainSettings.model_validate(shared.model_dump() | self.train)
