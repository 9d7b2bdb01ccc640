"""Subgroup, BPSN, BNSP and pinned AUC, for each keyword and list with enough rows."""

from ohae.auditing.probe import SetProbe
from ohae.auditing.sets import ScoredModel
from ohae.evaluation.false_positives import subgroup_aucs
from ohae.metrics.intervals import Interval
from ohae.metrics.rates import interval


class Subgroups(SetProbe[dict[str, dict[str, Interval]]]):
    key = "subgroups"

    def measure(self, model: ScoredModel) -> dict[str, dict[str, Interval]]:
        found: dict[str, dict[str, Interval]] = {}
        for (group, figure), values in subgroup_aucs(self.sets.subgroup_suite, model.excess).items():
            found.setdefault(group, {})[figure] = interval(values)
        return found
