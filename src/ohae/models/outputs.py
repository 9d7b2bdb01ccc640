"""From a classifier's logits to one output's calibrated score."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from ohae.models.protocol import Floats
from ohae.outputs import HATE, task_of
from ohae.settings import Settings

Threshold = Annotated[float, Field(strict=True, ge=0, le=1)]
USUAL_THRESHOLD = 0.5


class Output(Settings):
    """The calibrated margin is `slope` times the raw one, plus `intercept`. The score is its logistic function."""

    slope: float = Field(default=1.0, strict=True, gt=0)
    intercept: float = Field(default=0.0, strict=True)
    threshold: Threshold = USUAL_THRESHOLD
    """The lowest score that is flagged."""
    review_threshold: Threshold | None = None
    """The lowest score that a person should look at, where that differs."""

    def calibrated(self, margins: Floats) -> Floats:
        return self.slope * margins + self.intercept


def margins_of(logits: Mapping[str, Floats], output: str = HATE) -> Floats:
    """The log-odds of an output: its logit minus that of its absence."""
    absent, present = logits[task_of(output)].T
    margins: Floats = present - absent
    return margins
