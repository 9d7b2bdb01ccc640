"""From raw margins to calibrated scores, and from scores to flags and an action."""

import math
from collections.abc import Mapping
from itertools import compress
from typing import Annotated, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from ohae.models.protocol import Floats
from ohae.outputs import ancestors, may_hide, parents_among
from ohae.settings import Settings

Threshold = Annotated[float, Field(strict=True, ge=0, le=1)]
USUAL_THRESHOLD = 0.5
HIDE, REVIEW, KEEP = "hide", "review", "keep"
NEVER = math.inf
"""A level that no score reaches. It cannot be saved."""

# Rounding undoes the trip through log-odds, so that a function's 0.7 meets a threshold of 0.7.
_DECIMALS = 12
_MOST_REMEMBERED = 10_000


class SiteRates(Settings):
    """What `ohae calibrate` keeps of a run, so that the next one starts from the same place."""

    usual_threshold: Threshold
    """The one that the output had before any site's."""
    max_fpr: Threshold
    review_fpr: Threshold | None = None


class OutputSettings(Settings):
    """The calibrated margin is `slope` times the raw one, plus `intercept`. The score is its logistic function."""

    slope: float = Field(default=1.0, strict=True, gt=0)
    intercept: float = Field(default=0.0, strict=True)
    threshold: Threshold = USUAL_THRESHOLD
    """The lowest score that is flagged."""
    review_threshold: Threshold | None = None
    """The lowest score that a person should look at. By default it is `threshold`."""
    hide_threshold: Threshold | None = None
    """The lowest score at which a flagged text is hidden. By default none is."""
    site: SiteRates | None = None

    def calibrated(self, margins: Floats) -> Floats:
        return self.slope * margins + self.intercept

    def at(self, threshold: float) -> Self:
        """With another threshold. Whatever it flags is looked at, and hidden if every flagged text was."""
        review, hide = self.review_threshold, self.hide_threshold
        levels = {
            "review_threshold": review if review in (None, NEVER) else min(review or 0.0, threshold),
            "hide_threshold": threshold if hide == self.threshold else hide,
        }
        return self.model_copy(update={"threshold": threshold, **levels})


def scores_of(margins: Floats) -> Floats:
    """The logistic function, rounded as every score is before it meets a threshold."""
    scores: Floats = np.exp(-np.logaddexp(0, -margins))
    return scores.round(_DECIMALS)


def log_odds(scores: ArrayLike, edge: float = 10.0**-_DECIMALS) -> Floats:
    """Its inverse. A score of 0 or 1 counts as `edge` away from there."""
    inside = np.clip(np.asarray(scores, np.float64), edge, 1 - edge)
    margins: Floats = np.log(inside / (1 - inside))
    return margins


class Decision(NamedTuple):
    flags: tuple[str, ...]
    action: str


class Decider:
    """The one rule for flags and actions.

    An output counts only where its parent is flagged. The `chosen` one, whose score a user reads and whose threshold a
    user sets, is the exception: it counts by its own score, and its flag brings those of its ancestors.
    """

    def __init__(self, settings: Mapping[str, OutputSettings], chosen: str) -> None:
        self._outputs, self._chosen = list(settings), chosen
        self._parents = {name: parent for name, parent in parents_among(settings).items() if name != chosen}
        levels = [
            (
                each.threshold,
                each.threshold if each.review_threshold is None else each.review_threshold,
                NEVER if each.hide_threshold is None else each.hide_threshold,
            )
            for each in settings.values()
        ]
        self._levels = np.array(levels).T.copy()
        # Few patterns of reached levels ever occur, so the rule runs once for each.
        self._known: dict[bytes, Decision] = {}

    def __call__(self, scores: Floats) -> list[Decision]:
        """`scores` has a row for each text, and a column for each output."""
        reached, size, known = (scores[:, None] >= self._levels).tobytes(), self._levels.size, self._known
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        patterns = [reached[start : start + size] for start in range(0, len(reached), size)]
        return [known.get(pattern) or known.setdefault(pattern, self._decide(pattern)) for pattern in patterns]

    def _decide(self, reached: bytes) -> Decision:
        count = len(self._outputs)
        flags, reviewed, hidden = (set(compress(self._outputs, reached[level * count :])) for level in range(3))
        if self._chosen in flags:
            flags.update(ancestors(self._chosen))
        for name, parent in self._parents.items():
            if parent not in flags:
                flags.discard(name)
                reviewed.discard(name)
        hidden &= flags
        action = HIDE if any(map(may_hide, hidden)) else REVIEW if reviewed or hidden else KEEP
        return Decision(tuple(name for name in self._outputs if name in flags), action)
