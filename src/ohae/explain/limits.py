"""What can be explained. Light to import, so that a refusal comes before any model loads."""

from numbers import Integral

from ohae.errors import OhaeError
from ohae.text.normalise import normalise

MAX_CHARACTERS = 300
"""The work grows with the square of the length: more spans, each scored on a longer text."""
MAX_NOTE_CHARACTERS = 10_000
"""A note needs only the spans, which cost far less."""
MAX_SAMPLES = 1000
_LARGEST_SEED = 2**64 - 1


def check_explainable(text: str, longest: int = MAX_CHARACTERS) -> None:
    if not isinstance(text, str):
        raise OhaeError(f"the text to explain must be one string, not {type(text).__name__}")
    composed = normalise(text)
    if not composed.strip():
        raise OhaeError("the text is empty, so there is nothing to explain")
    if len(composed) > longest:
        raise OhaeError(
            f"the text has {len(composed):,} characters, and at most {longest:,} can be explained: "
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
