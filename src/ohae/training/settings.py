"""Settings of training. Importing them loads no heavy library."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, ModelWrapValidatorHandler, create_model, field_validator, model_validator

from ohae.corpora.tasks import BeepTask
from ohae.models.settings import Architecture
from ohae.outputs import HATE
from ohae.settings import Name, Seed, Settings
from ohae.training.mitigation import PLUGIN_KEY, Mitigation, built_in_mitigations, mitigation_class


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

    outputs: tuple[Name, ...] = (HATE,)
    """What it learns. An output for which its rows lack a class is left out."""
    augment: tuple[Name, ...] = ()
    train: dict[str, Any] = Field(default_factory=dict)
    """Where it differs from the shared training settings."""

    @field_validator("outputs")
    @classmethod
    def _hate_comes_first(cls, outputs: tuple[str, ...]) -> tuple[str, ...]:
        if outputs[:1] != (HATE,) or len(set(outputs)) < len(outputs):
            raise ValueError(f"start with {HATE}, and name each output once")
        return outputs

    @model_validator(mode="wrap")
    @classmethod
    def _read_mitigations(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        variant = validate(given)
        if isinstance(given, cls):
            return variant
        extra, built_in = variant.model_extra or {}, built_in_mitigations()
        fields: dict[str, Any] = {}
        for name, parameters in extra.items():
            if isinstance(parameters, dict) and PLUGIN_KEY in parameters:
                fields[name] = mitigation_class(name, Path(str(parameters[PLUGIN_KEY])))
                extra[name] = {key: value for key, value in parameters.items() if key != PLUGIN_KEY}
            elif name in built_in:
                fields[name] = mitigation_class(name)
            else:
                choices = f"{', '.join(built_in)}, or your own with `{PLUGIN_KEY}`"
                raise ValueError(f"{name} is not a parameter; the mitigations are {choices}")
        # Through a model of its own, so that an error's location names the mitigation.
        extra.update(create_model("Mitigations", **fields).model_validate(extra))
        return variant

    @property
    def mitigations(self) -> dict[str, Mitigation]:
        return self.model_extra or {}

    def __str__(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def training(self, shared: TrainSettings) -> TrainSettings:
        return TrainSettings.model_validate(shared.model_dump() | self.train)


class PassageSettings(Settings):
    """The file takes about 4 × `wide_rows` + `rows` × (`dimension` + outputs − 4) bytes."""

    wide_rows: int = Field(default=3_000_000, ge=1000, le=2**24)
    rows: int = Field(default=140_000, ge=1000, le=2**24)
    dimension: int = Field(default=40, ge=1, le=256)
    """Of an n-gram's vector."""
    channels: int = Field(default=64, ge=1, le=512)
    epochs: int = Field(default=3, ge=1)
    batch_size: int = Field(default=256, ge=1)
    linear_rate: float = Field(default=0.3, gt=0)
    vectors_rate: float = Field(default=0.1, gt=0)
    layers_rate: float = Field(default=0.002, gt=0)
    dropout: float = Field(default=0.3, ge=0, lt=1)
    people: dict[Name, Annotated[float, Field(gt=0)]] = Field(default_factory=dict)
    """The corpora whose own labels get an intercept of their own, each with the weight of those labels."""
    seed: Seed = 0
