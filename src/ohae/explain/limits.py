"""Which texts can be explained. Light to import, so that a refusal comes before any model loads."""

from ohae.errors import OhaeError
from ohae.text.normalise import normalise

MAX_CHARACTERS = 300
"""The work grows with the square of the length: more spans, each scored on a longer text."""


def check_explainable(text: str) -> None:
    composed = normalise(text)
    if not composed.strip():
        raise OhaeError("the text is empty, so there is nothing to explain")
    if len(composed) > MAX_CHARACTERS:
        raise OhaeError(
            f"the text has {len(composed):,} characters, and at most {MAX_CHARACTERS} can be explained: "
            "explain one sentence at a time"
        )
