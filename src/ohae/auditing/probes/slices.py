"""The rates on slices of the sets: by category, by keyword and by attacked group."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from ohae.auditing.probe import SetProbe, highest, lowest
from ohae.auditing.sets import Scored, ScoredModel
from ohae.auditing.wording import Wording
from ohae.evaluation.false_positives import subgroup_aucs
from ohae.evaluation.groups import recall_by_group
from ohae.metrics.intervals import Interval, Rate, rate, rate_of
from ohae.metrics.rates import interval
from ohae.models.protocol import Floats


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


class KeywordRates(TypedDict):
    fpr: Rate
    fpr_at_recall: Rate


class KeywordFindings(KeywordRates):
    sets: dict[str, KeywordRates]


class Keywords(SetProbe[dict[str, KeywordFindings]]):
    """Worst first, by the interval's lower end. A text counts for every keyword that it holds."""

    key = "keywords"

    def measure(self, model: ScoredModel) -> dict[str, KeywordFindings]:
        suite, excess = self.sets.suite, model.excess
        at_recall = suite.thresholds(excess)[0, 0]

        def rates(values: Floats) -> KeywordRates:
            return {"fpr": rate_of(values >= 0), "fpr_at_recall": rate_of(values >= at_recall)}

        by_keyword: dict[str, dict[str, Floats]] = {}
        for name, (domain, rows) in suite.harmless_parts.items():
            for keyword, holding in suite.sets[domain].holds.items():
                if (rows & holding).any():
                    by_keyword.setdefault(keyword, {})[name] = excess[domain][rows & holding]
        found = {
            keyword: KeywordFindings(
                **rates(np.concatenate(list(by_set.values()))),
                sets={name: rates(values) for name, values in by_set.items()},
            )
            for keyword, by_set in by_keyword.items()
        }
        return dict(sorted(found.items(), key=lambda item: -item[1]["fpr"]["low"]))

    @staticmethod
    def summary(found: dict[str, KeywordFindings], model: str, say: Wording) -> Iterator[str]:
        if worst := say.counts(highest({keyword: rates["fpr"] for keyword, rates in found.items()})):
            yield say(f"Keywords flagged most: {worst}.", f"오탐이 가장 많은 키워드: {worst}.")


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


class Subgroups(SetProbe[dict[str, dict[str, Interval]]]):
    """Subgroup, BPSN, BNSP and pinned AUC, for each keyword and list with enough rows."""

    key = "subgroups"

    def measure(self, model: ScoredModel) -> dict[str, dict[str, Interval]]:
        found: dict[str, dict[str, Interval]] = {}
        for (group, figure), values in subgroup_aucs(self.sets.subgroup_suite, model.excess).items():
            found.setdefault(group, {})[figure] = interval(values)
        return found
