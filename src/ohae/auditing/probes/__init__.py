"""The audit's probes, in the order of the summary and the page."""

from typing import Any, NotRequired, TypedDict

from ohae.auditing.probe import Probe
from ohae.auditing.probes.budget import Budget, BudgetFindings
from ohae.auditing.probes.cases import BehaviourFindings, Behaviours, Contrast, ContrastFindings
from ohae.auditing.probes.examples import FalseAlarm, FalseAlarms, Miss, Misses
from ohae.auditing.probes.slices import (
    Categories,
    CategoryFindings,
    GroupFindings,
    Groups,
    KeywordFindings,
    Keywords,
    Subgroups,
)
from ohae.auditing.probes.swaps import SwapFindings, Swaps
from ohae.auditing.probes.triggers import Trigger, Triggers
from ohae.metrics.intervals import Interval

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
