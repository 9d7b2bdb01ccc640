"""The audit's probes, a file each, in the order of the summary and the page."""

from typing import Any, NotRequired, TypedDict

from ohae.evaluation.audit.probe import Probe
from ohae.evaluation.audit.probes.behaviours import BehaviourFindings, Behaviours
from ohae.evaluation.audit.probes.budget import Budget, BudgetFindings
from ohae.evaluation.audit.probes.categories import Categories, CategoryFindings
from ohae.evaluation.audit.probes.contrast import Contrast, ContrastFindings
from ohae.evaluation.audit.probes.false_alarms import FalseAlarm, FalseAlarms
from ohae.evaluation.audit.probes.groups import GroupFindings, Groups
from ohae.evaluation.audit.probes.keywords import KeywordFindings, Keywords
from ohae.evaluation.audit.probes.misses import Miss, Misses
from ohae.evaluation.audit.probes.subgroups import Subgroups
from ohae.evaluation.audit.probes.swaps import SwapFindings, Swaps
from ohae.evaluation.audit.probes.triggers import Trigger, Triggers
from ohae.evaluation.intervals import Interval

PROBES: list[type[Probe[Any]]] = [
    Categories,
    Keywords,
    Swaps,
    Triggers,
    FalseAlarms,
    Misses,
    Groups,
    Subgroups,
    Budget,
    Behaviours,
    Contrast,
]


class SetProbeFindings(TypedDict):
    """By each probe's key. Only the pipeline's page leaves any out, for the models that it does not rescore."""

    categories: dict[str, CategoryFindings]
    keywords: dict[str, KeywordFindings]
    swaps: NotRequired[SwapFindings]
    triggers: NotRequired[list[Trigger]]
    false_alarms: NotRequired[list[FalseAlarm]]
    misses: list[Miss]
    groups: dict[str, GroupFindings]
    subgroups: dict[str, dict[str, Interval]]
    budget: BudgetFindings | None


class CaseProbeFindings(TypedDict):
    """By each probe's key."""

    behaviours: BehaviourFindings
    contrast: ContrastFindings
