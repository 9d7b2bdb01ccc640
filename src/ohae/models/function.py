"""A classifier made of any function from texts to scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ohae.errors import OhaeError
from ohae.models.binary import HATE_ONLY, from_margins
from ohae.models.protocol import Floats, Occlusions, Tasks
from ohae.outputs import HATE, task_of

ScoreFunction = Callable[[list[str]], ArrayLike]

# A word filter answers exactly 0 or 1, whose logits are infinite.
_LEAST_SCORE = 1e-13


def without_occluded(texts: Sequence[str], occluded: Occlusions | None) -> list[str]:
    """Occlusion for a model that has no attention mask to hide characters behind."""
    if occluded is None:
        return list(texts)
    return [
        "".join(character for at, character in enumerate(text) if not any(start <= at < end for start, end in spans))
        for text, spans in zip(texts, occluded, strict=True)
    ]


@dataclass(frozen=True)
class FunctionClassifier:
    name: str
    function: ScoreFunction

    @property
    def tasks(self) -> Tasks:
        return HATE_ONLY

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        scores = self._scores(without_occluded(texts, occluded)) if texts else np.empty(0)
        scores = scores.clip(_LEAST_SCORE, 1 - _LEAST_SCORE)
        return {task_of(HATE): from_margins(np.log(scores / (1 - scores)))}

    def _scores(self, texts: list[str]) -> Floats:
        count, answer = len(texts), self.function(texts)
        try:
            scores = np.asarray(answer, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise OhaeError(f"{self.name} must return a list of numbers, one per text: {error}") from error
        if scores.shape != (count,):
            raise OhaeError(f"{self.name} must return one score per text, but gave shape {scores.shape} for {count}")
        if (outside := scores[~((scores >= 0) & (scores <= 1))]).size:
            raise OhaeError(f"{self.name} must return scores from 0 to 1, but gave {outside[0]}")
        return scores
