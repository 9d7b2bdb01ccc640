"""Recall by attacked group: whom a model fails to protect."""

from collections.abc import Iterator
from typing import TypedDict

from ohae.auditing.probe import SetProbe, lowest
from ohae.auditing.sets import ScoredModel
from ohae.auditing.wording import Wording
from ohae.evaluation.groups import recall_by_group
from ohae.metrics.intervals import Rate, rate, rate_of


class GroupFindings(TypedDict):
    recall: Rate
    recall_at_fpr: Rate
    """At the threshold that flags 10% of the labelled set's harmless rows, which is fair between models."""


class Groups(SetProbe[dict[str, GroupFindings]]):
    """Lowest recall first, by the interval's upper end."""

    key = "groups"

    def measure(self, model: ScoredModel) -> dict[str, GroupFindings]:
        labelled = self.sets.suite.sets[self.sets.suite.reference]
        excess = model.excess[labelled.name]
        at_fpr = recall_by_group(labelled.records, excess)
        found = {
            group: GroupFindings(recall=rate_of(excess[rows] >= 0), recall_at_fpr=at_fpr.get(group, rate(0, 0)))
            for group, rows in labelled.groups.items()
        }
        return dict(sorted(found.items(), key=lambda item: item[1]["recall"]["high"]))

    @staticmethod
    def summary(found: dict[str, GroupFindings], model: str, say: Wording) -> Iterator[str]:
        if worst := say.counts(lowest({say.name(group): rates["recall"] for group, rates in found.items()})):
            yield say(f"Attacks caught least, by group: {worst}.", f"공격을 가장 못 잡는 대상 집단: {worst}.")
