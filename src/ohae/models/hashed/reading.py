"""How a hashed model turns its network's answers into a text's scores."""

import re
from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from ohae.models.hashed.spelling import windows_of
from ohae.models.protocol import Floats
from ohae.settings import Name, Settings
from ohae.text.normalise import normalise

# Comments seldom have full stops, so a closing ending or laughter ends a sentence too. Saved models depend on this.
_BETWEEN_SENTENCES = re.compile(r"\n|(?<=[.!?…~^;요네냐죠ㅋㅎㅠㅜㅉ])\s|(?<=[니는한했었았겠같없있]다)\s")


class Reading(Settings):
    by_sentence: bool = False
    """Each sentence is also scored alone, so that friendly ones cannot dilute an attack."""
    given: dict[Name, Name] = Field(default_factory=dict)
    """An output named here is answered on the condition that another holds, and the two are multiplied."""

    @model_validator(mode="after")
    def _conditions_come_first(self) -> Self:
        order = list(self.given)
        if any(condition in order[place:] for place, condition in enumerate(self.given.values())):
            raise ValueError("given: list an output before those that depend on it")
        return self

    def windows(self, text: str) -> list[str]:
        """The respelled pieces whose highest score is the text's."""
        whole = windows_of(text)
        if not self.by_sentence:
            return whole
        sentences = filter(str.strip, _BETWEEN_SENTENCES.split(normalise(text)))
        return list(dict.fromkeys([*whole, *(window for sentence in sentences for window in windows_of(sentence))]))

    def unconditional(self, margins: Floats, outputs: Sequence[str]) -> Floats:
        """`margins` has a column of log-odds for each of `outputs`, and is changed in place."""
        for output, condition in self.given.items():
            one, other = -margins[:, outputs.index(output)], -margins[:, outputs.index(condition)]
            margins[:, outputs.index(output)] = -np.logaddexp(np.logaddexp(one, other), one + other)
        return margins
