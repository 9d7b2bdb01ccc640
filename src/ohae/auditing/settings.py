"""How much an audit asks of a model, beyond scoring its sets."""

from typing import Annotated

from pydantic import Field

from ohae.explain.settings import MAX_CHARACTERS
from ohae.settings import Name, Settings

OWN_KEYWORDS = "your_keywords"
"""The name of a user's keyword list, and of the set drawn for it."""
LONGEST_PROBED = MAX_CHARACTERS
"""In characters. A longer text counts in every rate, but is too slow to score again in many versions."""


class AuditSettings(Settings):
    swap_rows: int = Field(ge=0)
    trigger_rows: int = Field(ge=0)
    explanation_rows: int = Field(ge=0)
    """Roughly. Where they do not pay for sampled contexts, a text is explained by plain occlusion."""
    examples: int = Field(ge=0)
    seed: int = Field(ge=0)
    kinds: dict[Name, Annotated[tuple[Annotated[str, Field(min_length=1)], ...], Field(min_length=2)]]
    """Identity terms that can stand in one another's place."""
