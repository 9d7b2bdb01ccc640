"""The hateful texts that a model is surest are harmless."""

from typing import TypedDict

from ohae.auditing.probe import SetProbe
from ohae.auditing.sets import ScoredModel


class Miss(TypedDict):
    text: str
    score: float


class Misses(SetProbe[list[Miss]]):
    key = "misses"

    def measure(self, model: ScoredModel) -> list[Miss]:
        missed = {row.record.id: row for row in model.hateful if not row.flagged}
        worst = sorted(missed.values(), key=lambda row: (row.margin, len(row.record.text)))
        return [{"text": row.record.text, "score": row.score} for row in worst[: self.settings.examples]]
