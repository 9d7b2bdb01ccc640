"""What to explain when models are compared."""

from pydantic import Field, field_validator

from ohae.errors import OhaeError
from ohae.explain.contexts import DrawSettings
from ohae.explain.limits import MAX_SAMPLES, check_explainable
from ohae.settings import Name


class ExplainSettings(DrawSettings):
    samples: int = Field(ge=0, le=MAX_SAMPLES)
    occurrences: int = Field(ge=1)
    """The most that are measured for one keyword."""
    sentences: dict[Name, str] = Field(min_length=1)
    """By the name of their drawing."""
    caption: str = ""
    """Printed on each drawing, to say who wrote the sentences."""

    @field_validator("sentences")
    @classmethod
    def _explainable(cls, sentences: dict[str, str]) -> dict[str, str]:
        for name, text in sentences.items():
            try:
                check_explainable(text)
            except OhaeError as error:
                raise ValueError(f"{name}: {error}") from None
        return sentences
