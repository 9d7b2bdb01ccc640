"""What a model decided about one text, on which words, and which version of the model it was."""

from dataclasses import dataclass

from ohae.models.detector import Detector
from ohae.moderate.prediction import predict
from ohae.moderate.spans.flagged import with_spans
from ohae.text.normalise import Span


@dataclass(frozen=True)
class Finding:
    """One output's score, beside the lowest score that is flagged."""

    output: str
    score: float
    threshold: float
    flagged: bool


@dataclass(frozen=True)
class Verdict:
    """The facts that a note for an appeal states."""

    findings: list[Finding]
    """Of the chosen output, and then of every other that flagged the text."""
    spans: list[Span]
    """The whole words behind the flags, in order."""
    version: str | None
    """None for a model that has no manifest."""
    decided_by: str | None = None
    """`allow` or `block`, if a list of phrases decided it."""


def verdict_of(detector: Detector, text: str) -> Verdict:
    """`text` is not empty."""
    [prediction] = with_spans(detector, predict(detector, [text]))
    findings = [
        Finding(output, prediction.scores[output], detector.thresholds[output], output in prediction.flags)
        for output in dict.fromkeys([detector.output, *prediction.flags])
    ]
    spans = sorted({(span.start, span.end) for span in prediction.spans or ()})
    return Verdict(findings, spans, detector.version, prediction.decided_by)
