"""The mistakes that a model is surest about."""

from typing import TypedDict

from ohae.auditing.probe import SetProbe
from ohae.auditing.sets import ScoredModel
from ohae.auditing.settings import LONGEST_PROBED
from ohae.explain.hierarchy import Explanation, explain
from ohae.models.detector import Detector

_SPANS_PER_CHARACTER = 2
_MOST_SAMPLES = 10


class FalseAlarm(TypedDict):
    text: str
    set: str
    score: float
    unreviewed: bool
    explanation: Explanation | None
    """None for a text that is too long to explain."""


class FalseAlarms(SetProbe[list[FalseAlarm]]):
    key = "false_alarms"
    rescores = True

    def measure(self, model: ScoredModel) -> list[FalseAlarm]:
        settings = self.settings
        flagged = {row.record.id: row for row in model.harmless if row.flagged}
        worst = sorted(flagged.values(), key=lambda row: (-row.margin, len(row.record.text)))[: settings.examples]
        rows = settings.explanation_rows // max(len(worst), 1)
        return [
            {
                "text": row.record.text,
                "set": row.set,
                "score": row.score,
                "unreviewed": row.record.tags.get("reviewed_by", True) is None,
                "explanation": _explained(model.detector, row.record.text, rows, settings.seed),
            }
            for row in worst
        ]


def _explained(detector: Detector, text: str, rows: int, seed: int) -> Explanation | None:
    if len(text) > LONGEST_PROBED:
        return None
    # A span costs about two rows in its own sentence, where the tokens are found too, and two in each context.
    affordable = rows // (2 * _SPANS_PER_CHARACTER * len(text)) - 1
    return explain(detector, text, samples=min(max(affordable, 0), _MOST_SAMPLES), seed=seed)


class Miss(TypedDict):
    text: str
    score: float


class Misses(SetProbe[list[Miss]]):
    key = "misses"

    def measure(self, model: ScoredModel) -> list[Miss]:
        missed = {row.record.id: row for row in model.hateful if not row.flagged}
        worst = sorted(missed.values(), key=lambda row: (row.margin, len(row.record.text)))
        return [{"text": row.record.text, "score": row.score} for row in worst[: self.settings.examples]]
