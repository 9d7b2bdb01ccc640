"""The paper's comparisons as one table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from ohae.corpora.tasks import BeepTask
from ohae.metrics.intervals import BootstrapSettings
from ohae.models.combined import Combination
from ohae.papers.ensembles.comparison_figures import Comparison, Contrast, compare
from ohae.papers.ensembles.figures import ScoredSet
from ohae.papers.ensembles.report.cells import page, with_interval
from ohae.papers.ensembles.report.published import CAVEAT, COLUMN, paper_cell, paper_f1
from ohae.papers.ensembles.selection import Selection
from ohae.tables.printed import table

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


def comparison_page(comparisons: Sequence[Comparison], note: str) -> str:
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
    )


def _scored_by(name: str, combination: Combination, scored: ScoredSet) -> ScoredSet:
    return replace(scored, logits={**scored.logits, name: {combination.task: combination.logits(scored.logits)}})


def _by_task(comparisons: Sequence[Comparison]) -> list[Comparison]:
    return sorted(comparisons, key=lambda row: get_args(BeepTask).index(row.task))


def _method(row: Comparison) -> str:
    """Empty for a row that is no ensemble."""
    return row.contrast.model.partition(_ENSEMBLE)[2]
