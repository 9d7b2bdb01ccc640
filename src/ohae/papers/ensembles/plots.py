"""One task's confusion matrices, F1 against the weights, and label co-occurrence."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from ohae.corpora.tasks import CLASSES
from ohae.papers.ensembles.figures import PROFILE_SHARES, TaskResults
from ohae.plots import figure, model_style


def plot_task(like: Path, results: TaskResults, note: str) -> None:
    """Each plot's name takes the place of `{}` in `like`."""
    for name, plot in {"confusion": _confusion, "weights": _weights, "cooccurrence": _cooccurrence}.items():
        plot(like.with_name(like.name.format(name)), results, note)


def _confusion(path: Path, results: TaskResults, note: str) -> None:
    selection, classes = results.selection, CLASSES[results.selection.task]
    shown = {name: results.methods[name] for name in ("best_single", "weighted", selection.selected)}
    title = f"{selection.task}: confusion on dev, shaded by share of the true class"
    with figure(path, 3.4 * len(shown), 3.6, title, note) as drawing:
        for place, (name, figures) in enumerate(shown.items(), start=1):
            axes = drawing.add_subplot(1, len(shown), place)
            _draw_counts(axes, figures["confusion"], classes, classes)
            caption = f"macro-F1 {figures['macro_f1']['value']:.3f}" + (
                ", selected" if name == selection.selected else ""
            )
            axes.set(xlabel="predicted", ylabel="true")
            axes.set_title(f"{name}\n{caption}", fontsize=9)


def _weights(path: Path, results: TaskResults, note: str) -> None:
    selection = results.selection
    fitted = selection.searched_weights
    title = f"{selection.task}: macro-F1 as one weight moves and the others keep their proportions"
    with figure(path, 9.5, 4.2, title, note) as drawing:
        panels = drawing.subplots(1, len(results.profiles), sharey=True)
        for axes, (split, profiles) in zip(panels, results.profiles.items(), strict=True):
            for member, f1 in zip(selection.members, profiles, strict=True):
                marked = [np.abs(PROFILE_SHARES - fitted.get(member, 0.0)).argmin()]
                axes.plot(PROFILE_SHARES, f1, linewidth=1.2, label=member, markevery=marked, **model_style(member))
            axes.set(title=split, xlabel="the member's weight (marker: its weight in the ensemble)")
        panels[0].set_ylabel("macro-F1")
        drawing.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")


def _cooccurrence(path: Path, results: TaskResults, note: str) -> None:
    task = results.selection.task
    title = f"{task}: labels that occur together in train, shaded by share of the row"
    with figure(path, 7.5, 3.8, title, note) as drawing:
        for place, (other, counts) in enumerate(results.cooccurrence.items(), start=1):
            axes = drawing.add_subplot(1, len(results.cooccurrence), place)
            _draw_counts(axes, counts, CLASSES[other], CLASSES[task])
            axes.set(xlabel=task, ylabel=other)


def _draw_counts(axes: Axes, counts: Sequence[Sequence[int]], rows: Sequence[str], columns: Sequence[str]) -> None:
    shares = np.array(counts) / np.maximum(np.sum(counts, axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 0.6 else "black"
        axes.text(column, row, f"{counts[row][column]:,}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(len(rows)), rows)
    axes.spines[:].set_visible(False)
