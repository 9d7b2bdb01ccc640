"""How often the harmless texts with each keyword are flagged."""

from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from ohae.auditing.probe import SetProbe, highest
from ohae.auditing.sets import ScoredModel
from ohae.auditing.wording import Wording
from ohae.metrics.intervals import Rate, rate_of
from ohae.models.protocol import Floats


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
