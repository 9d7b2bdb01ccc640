"""What can be explained, and what is when models are compared. A refusal comes before any model loads."""

from numbers import Integral

from pydantic import Field, field_validator

from ohae.errors import OhaeError
from ohae.explain.contexts import DrawSettings
from ohae.settings import Name
from ohae.text.normalise import normalise

MAX_CHARACTERS = 300
"""The work grows with the square of the length: more spans, each scored on a longer text."""
MAX_SAMPLES = 1000
_LARGEST_SEED = 2**64 - 1


def check_explainable(text: str) -> None:
    if not isinstance(text, str):
        raise OhaeError(f"the text to explain must be one string, not {type(text).__name__}")
    composed = normalise(text)
    if not composed.strip():
        raise OhaeError("the text is empty, so there is nothing to explain")
    if len(composed) > MAX_CHARACTERS:
        raise OhaeError(
            f"the text has {len(composed):,} characters, and at most {MAX_CHARACTERS:,} can be explained: "
            "explain one sentence at a time"
        )


def check_sampling(neighbours: object, samples: object, seed: object) -> None:
    for name, value, most in (
        ("neighbours", neighbours, None),
        ("samples", samples, MAX_SAMPLES),
        ("seed", seed, _LARGEST_SEED),
    ):
        if not isinstance(value, Integral) or int(value) < 0:
            raise OhaeError(f"{name} must be a whole number that is not negative, not {value!r}")
        if most is not None and int(value) > most:
            raise OhaeError(f"{name} can be at most {most:,}, not {value}")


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
