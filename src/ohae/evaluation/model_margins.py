"""One model's margins on a suite, for each of its outputs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from scipy.special import expit, logit

from ohae.evaluation.suite import Margins, Suite
from ohae.models.protocol import Floats
from ohae.models.scores import Scores
from ohae.outputs import HATE

# A threshold of 0 or 1 has infinite log-odds, which would erase the ranking.
_EDGE = 1e-15


@dataclass(frozen=True)
class ModelMargins:
    """Calibrated log-odds less those of each output's threshold, so that a text is flagged from 0 up."""

    by_output: Mapping[str, Margins]
    thresholds: Mapping[str, float]
    """By output, as a probability."""

    @classmethod
    def of(cls, suite: Suite, scores: Mapping[str, Scores], model: str = "the model") -> Self:
        """From the model's scores on each set of the suite. `model` names it in an error."""
        thresholds = {
            output: min(max(found.threshold, _EDGE), 1 - _EDGE)
            for output, found in scores[suite.reference].outputs.items()
        }
        by_output = {
            output: {name: s.margins(scores[name], model, output) - logit(threshold) for name, s in suite.sets.items()}
            for output, threshold in thresholds.items()
        }
        return cls(by_output, thresholds)

    @classmethod
    def of_hate(cls, margins: Margins, threshold: float = 0.5) -> Self:
        """For a model whose only output is `hate`."""
        return cls({HATE: margins}, {HATE: threshold})

    @property
    def hate(self) -> Margins:
        """The margins of the `hate` output."""
        return self.by_output[HATE]

    def margins(self, output: str) -> Margins:
        """`hate` stands in for an output that the model lacks."""
        return self.by_output.get(output, self.hate)

    def probabilities(self, output: str, name: str) -> Floats:
        """The calibrated scores on one set. `hate` stands in here too."""
        threshold = self.thresholds.get(output, self.thresholds[HATE])
        scores: Floats = expit(self.margins(output)[name] + logit(threshold))
        return scores
