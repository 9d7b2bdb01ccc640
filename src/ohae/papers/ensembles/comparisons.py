"""The ensemble paper's comparisons, in which each row differs from a named reference in one setting."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, stdev
from typing import Any, get_args

from pydantic import field_validator

from ohae.corpora.tasks import BeepTask
from ohae.errors import OhaeError
from ohae.metrics.intervals import BootstrapSettings, Interval
from ohae.models.combined import Combination
from ohae.papers.ensembles.figures import ScoredSet, task_figures
from ohae.papers.ensembles.page import CAVEAT, COLUMN, page, paper_cell, paper_f1, with_interval
from ohae.papers.ensembles.selection import Selection
from ohae.settings import Name, Seed, Settings
from ohae.tables.printed import table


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
    seeds: tuple[Seed, ...] = ()
    """With each of these, the ensembles' members are trained again and every choice is made anew."""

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


# No member's name has a space, so none can be taken for an ensemble.
_ENSEMBLE = "ensemble "


def compare_ensembles(
    selection: Selection, valid: ScoredSet, dev: ScoredSet, bootstrap: BootstrapSettings
) -> list[Comparison]:
    """Each method against the best single member. `valid` and `dev` hold the members' logits."""
    comparisons = []
    for name, method in selection.methods.items():
        model = _ENSEMBLE + name
        change = f"method: {name}" + (" (selected)" if name == selection.selected else "")
        sets = _scored_by(model, method.combination, valid), _scored_by(model, method.combination, dev)
        comparisons += compare(Contrast(model, selection.best_member, change), *sets, bootstrap)
    return comparisons


def comparison_metrics(comparisons: Sequence[Comparison]) -> dict[str, object]:
    by_task: dict[str, dict[str, object]] = {}
    for row in _by_task(comparisons):
        by_task.setdefault(row.task, {})[row.contrast.model] = {
            "reference": row.contrast.reference,
            "change": row.contrast.change,
            "valid": row.valid,
            "dev": row.dev,
            "reference_dev": row.reference_dev,
            "difference": row.difference,
            "paper_withheld_test": paper_f1(row.task, _method(row)),
        }
    return dict(by_task)


Spread = Mapping[str, Mapping[str, Mapping[str, Any]]]
"""By task, and then by member or method."""


def dev_figures(selection: Selection, dev: ScoredSet) -> dict[str, float]:
    """Macro-F1 of each member and each headline method. `dev` holds the members' logits."""
    found = {member: dev.macro_f1(member, selection.task) for member in selection.members}
    for key, name in selection.headline.items():
        model = _ENSEMBLE + key
        found[model] = _scored_by(model, selection.methods[name].combination, dev).macro_f1(model, selection.task)
    return found


def spread_over_seeds(runs: Sequence[Mapping[str, float]]) -> dict[str, dict[str, Any]]:
    by_model = {model: [run[model] for run in runs] for model in runs[0]}
    return {model: {"mean": fmean(each), "sd": stdev(each), "by_seed": each} for model, each in by_model.items()}


def comparison_page(comparisons: Sequence[Comparison], spread: Spread, note: str) -> str:
    over_seeds = [
        [task, model, figures["mean"], figures["sd"], ", ".join(f"{value:.3f}" for value in figures["by_seed"])]
        for task, by_model in spread.items()
        for model, figures in by_model.items()
    ]
    seeds = [
        "## Over seeds",
        "Macro-F1 on dev. For each seed the members are trained again, and the weights and the method are chosen "
        "again on valid. The default run's figure is first.",
        table(["Task", "Model", "Mean", "Standard deviation", "By seed"], over_seeds),
    ]
    header = ["Task", "Model", "Reference", "Change", "Valid", "Dev", "Reference's dev", "Difference", COLUMN]
    rows = [
        [
            row.task,
            row.contrast.model,
            row.contrast.reference,
            row.contrast.change,
            row.valid,
            row.dev["value"],
            row.reference_dev,
            with_interval(row.difference, signed=True),
            paper_cell(row.task, _method(row)),
        ]
        for row in _by_task(comparisons)
    ]
    return page(
        "The ensemble paper's comparisons",
        note,
        "Each row differs from its reference in one setting. Figures are macro-F1, and a difference on dev has a "
        "paired 95% bootstrap interval. The intervals cover the draw of dev's rows, not the seed of training.",
        table(header, rows),
        CAVEAT,
        *(seeds if spread else ()),
    )


def _scored_by(name: str, combination: Combination, scored: ScoredSet) -> ScoredSet:
    return replace(scored, logits={**scored.logits, name: {combination.task: combination.logits(scored.logits)}})


def _by_task(comparisons: Sequence[Comparison]) -> list[Comparison]:
    return sorted(comparisons, key=lambda row: get_args(BeepTask).index(row.task))


def _method(row: Comparison) -> str:
    """Empty for a row that is no ensemble."""
    return row.contrast.model.partition(_ENSEMBLE)[2]
