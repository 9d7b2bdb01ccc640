"""The types of an audit's findings, which are plain dicts and lists. A probe's own types are in its file."""

from typing import TypedDict

from ohae.auditing.probes import CaseProbeFindings, SetProbeFindings
from ohae.metrics.intervals import Interval, Rate


class FalsePositives(TypedDict):
    fpr: Rate
    fpr_at_recall: Interval
    fpr_at_recall_change: Interval | None
    """The paired difference from the audit's first model, which itself has None."""


class CurvePoint(TypedDict):
    recall: float
    fpr: float


class SetFindings(FalsePositives):
    fped: Interval | None
    """None for substituted sentences."""
    worst_keywords: dict[str, Rate]
    curve: list[CurvePoint]


class NamedModel(TypedDict):
    name: str
    threshold: float


class Headlines(NamedModel, FalsePositives):
    output: str
    """The output that was audited, such as `hate` or `toxic`."""
    recall: Rate
    precision: Interval
    f1: Interval
    auc: Interval
    separates: bool
    """Whether the AUC's whole interval is above chance."""
    sets: dict[str, SetFindings]


class ModelFindings(Headlines, SetProbeFindings):
    """One model, on a user's comments or on the stress test."""


class ModelCaseFindings(NamedModel, CaseProbeFindings):
    """One model, on the texts that ship with the package."""


class SetCounts(TypedDict):
    rows: int
    substituted: int
    unreviewed: int
    model_labelled: int


class Findings(TypedDict):
    """On a user's comments, or on the stress test."""

    sources: list[str]
    hateful_sources: list[str]
    target_recall: float
    sets: dict[str, SetCounts]
    keyword_lists: dict[str, list[str]]
    uncovered: list[str]
    """The keywords that no harmless text holds."""
    repeated_rows: int
    """Labelled rows whose text is also in an earlier row."""
    contradictory_texts: int
    """Texts that are labelled both hate and not hate."""
    models: list[ModelFindings]


class CaseFindings(TypedDict):
    """On the texts that ship with the package."""

    model_written: bool
    models: list[ModelCaseFindings]
