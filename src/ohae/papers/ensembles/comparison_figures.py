"""The ensemble paper's comparisons: each model's figures beside those of its reference."""

from dataclasses import dataclass
from typing import get_args

from ohae.corpora.tasks import BeepTask
from ohae.errors import OhaeError
from ohae.metrics.intervals import BootstrapSettings, Interval
from ohae.papers.ensembles.figures import ScoredSet, task_figures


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
