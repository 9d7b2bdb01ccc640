"""The ensemble paper's comparisons: each row differs from a named reference in one setting."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import field_validator

from ohae.corpora.tasks import BeepTask
from ohae.errors import OhaeError
from ohae.evaluation.intervals import BootstrapSettings, Interval
from ohae.evaluation.tasks import ScoredSet, task_figures
from ohae.settings import Name, Settings


class ComparisonRow(Settings):
    reference: Name
    """A member, or another row."""
    change: dict[str, Any]

    @field_validator("change")
    @classmethod
    def _one_setting(cls, change: dict[str, Any]) -> dict[str, Any]:
        if len(change) != 1:
            raise ValueError(f"must hold exactly one setting, not {len(change)}")
        return change

    def describe(self) -> str:
        [(setting, value)] = self.change.items()
        return f"{setting}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"


class ComparisonSettings(Settings):
    rows: dict[Name, ComparisonRow]

    def resolve(self, name: str, members: Collection[str]) -> tuple[str, dict[str, Any]]:
        """The member from which a row descends, and all the changes on the way from it."""
        if name in members:
            raise OhaeError(f"comparisons.rows.{name} has the name of a member")
        path = [name]
        changes: dict[str, Any] = {}
        while row := self.rows.get(path[-1]):
            if row.reference in path:
                raise OhaeError(f"comparisons.rows: references go in a circle: {' → '.join([*path, row.reference])}")
            path.append(row.reference)
            changes = row.change | changes
        if path[-1] not in members:
            raise OhaeError(f"comparisons.rows.{name}: {path[-1]} is neither a member nor a row")
        return path[-1], changes


@dataclass(frozen=True)
class Contrast:
    """A model, its reference, and what differs between them."""

    model: str
    reference: str
    change: str


@dataclass(frozen=True)
class Comparison:
    task: str
    contrast: Contrast
    valid: float
    dev: Interval
    reference_dev: float
    difference: Interval


def compare(contrast: Contrast, valid: ScoredSet, dev: ScoredSet, bootstrap: BootstrapSettings) -> list[Comparison]:
    """A comparison for each task that both the model and its reference serve."""
    model, reference = contrast.model, contrast.reference
    tasks = [task for task in get_args(BeepTask) if task in dev.logits[model] and task in dev.logits[reference]]
    if not tasks:
        raise OhaeError(f"{model} and its reference {reference} serve no task in common")
    comparisons = []
    for task in tasks:
        predictions = {name: dev.predicted(name, task) for name in (model, reference)}
        figures = task_figures(task, dev.labels(task), predictions, predictions[reference], bootstrap)
        comparisons.append(
            Comparison(
                task,
                contrast,
                valid=valid.macro_f1(model, task),
                dev=figures[model]["macro_f1"],
                reference_dev=figures[reference]["macro_f1"]["value"],
                difference=figures[model]["difference"],
            )
        )
    return comparisons
