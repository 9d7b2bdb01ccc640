"""False alarms and recall for each value of the category column in a user's table."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypedDict

from ohae.auditing.probe import SetProbe, highest, lowest
from ohae.auditing.sets import Scored, ScoredModel
from ohae.auditing.wording import Wording
from ohae.metrics.intervals import Rate, rate_of


class CategoryFindings(TypedDict):
    fpr: Rate
    recall: Rate


class Categories(SetProbe[dict[str, CategoryFindings]]):
    """Largest first. A row counts for each of its categories."""

    key = "categories"

    def measure(self, model: ScoredModel) -> dict[str, CategoryFindings]:
        harmless, hateful = _flags(model.harmless), _flags(model.hateful)
        names = sorted({*harmless, *hateful}, key=lambda name: (-len(harmless[name]) - len(hateful[name]), name))
        return {name: {"fpr": rate_of(harmless[name]), "recall": rate_of(hateful[name])} for name in names}

    @staticmethod
    def summary(found: dict[str, CategoryFindings], model: str, say: Wording) -> Iterator[str]:
        if worst := say.counts(highest({name: rates["fpr"] for name, rates in found.items()})):
            yield say(f"Categories with the most false alarms: {worst}.", f"오탐이 가장 많은 범주: {worst}.")
        if worst := say.counts(lowest({name: rates["recall"] for name, rates in found.items()})):
            yield say(f"Categories with the least hate caught: {worst}.", f"혐오를 가장 못 잡는 범주: {worst}.")


def _flags(rows: list[Scored]) -> defaultdict[str, list[bool]]:
    flags = defaultdict(list)
    for row in rows:
        for category in row.record.tag("categories", ()):
            flags[category].append(row.flagged)
    return flags
