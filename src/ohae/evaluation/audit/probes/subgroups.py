"""Subgroup, BPSN, BNSP and pinned AUC, for each keyword and list with enough rows."""

from ohae.evaluation.audit.probe import SetProbe
from ohae.evaluation.audit.sets import ScoredModel
from ohae.evaluation.binary import interval
from ohae.evaluation.intervals import Interval
from ohae.evaluation.subgroups import subgroup_aucs


class Subgroups(SetProbe[dict[str, dict[str, Interval]]]):
    key = "subgroups"

    def measure(self, model: ScoredModel) -> dict[str, dict[str, Interval]]:
        found: dict[str, dict[str, Interval]] = {}
        for (group, figure), values in subgroup_aucs(self.sets.subgroup_suite, model.excess).items():
            found.setdefault(group, {})[figure] = interval(values)
        return found
