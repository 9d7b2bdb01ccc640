"""The audit's probes, a file each, in the order of the summary and the page."""

from typing import Any

from ohae.evaluation.audit.probe import Probe
from ohae.evaluation.audit.probes import (
    behaviours,
    budget,
    categories,
    contrast,
    false_alarms,
    groups,
    keywords,
    misses,
    subgroups,
    swaps,
    triggers,
)

PROBES: list[type[Probe[Any]]] = [
    categories.Categories,
    keywords.Keywords,
    swaps.Swaps,
    triggers.Triggers,
    false_alarms.FalseAlarms,
    misses.Misses,
    groups.Groups,
    subgroups.Subgroups,
    budget.Budget,
    behaviours.Behaviours,
    contrast.Contrast,
]
