"""A scorer made of any function from texts to scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ohae.errors import OhaeError
from ohae.models.levels import log_odds
from ohae.models.protocol import Floats, Occlusions, without_occluded
from ohae.outputs import HATE

ScoreFunction = Callable[[list[str]], ArrayLike]

# A word filter answers exactly 0 or 1, which must come back as they were.
_LEAST_SCORE = 1e-13


@dataclass(frozen=True)
class FunctionScorer:
    name: str
    function: ScoreFunction
    outputs = (HATE,)

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        scores = self._scores(without_occluded(texts, occluded)) if texts else np.empty(0)
        return log_odds(scores, _LEAST_SCORE)[:, None]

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
