"""A study's trials side by side: their headline figures as metrics, as a table and as a plot."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ohae.corpora.sets.traffic import TRAFFIC
from ohae.evaluation.figures import Key, ModelMargins
from ohae.evaluation.labelled import figure_name
from ohae.evaluation.model_figures import main_figures
from ohae.evaluation.recall import ORIGINAL, restyled_recall
from ohae.evaluation.suite import BEHAVIOURS, CONTRAST, KMHAS, Margins, Suite
from ohae.metrics.intervals import Interval
from ohae.metrics.rates import interval
from ohae.outputs import HATE, TOXIC
from ohae.plots import COLOURS, MARKERS, figure
from ohae.tables.printed import table

Results = Mapping[str, Mapping[str, Interval]]
"""By trial, and then by a figure's title."""
_TITLE_WIDTH = 24
_COLUMNS = 5


def headline_figures(suite: Suite, model: ModelMargins) -> dict[str, Interval]:
    """The figures by which trials are compared, under titles such as `dev auc`."""
    keys: list[Key] = [(part, "fpr_at_recall") for part in suite.harmless_parts]
    keys += [(suite.reference, "f1")]
    keys += [(name, figure_name(output, "auc")) for output in (HATE, TOXIC) for name in suite.labelled]
    keys += [(KMHAS, "worst_group_recall"), (CONTRAST, "accuracy"), (BEHAVIOURS, "mean")]
    keys += [(TRAFFIC, "comments", "flagged"), (TRAFFIC, "comments", "recall")]
    found = main_figures(suite, model)
    return {" ".join(key): interval(found[key]) for key in keys if key in found}


def restyled_figures(suite: Suite, margins: Margins) -> dict[str, float]:
    """Recall in each style."""
    return {f"{style} recall": value for style, value in restyled_recall(suite, margins).items() if style != ORIGINAL}


def spread(runs: Sequence[Mapping[str, float]]) -> dict[str, dict[str, float]]:
    """The mean and standard deviation of each figure over two runs or more."""
    columns = {title: [run[title] for run in runs] for title in runs[0]}
    return {
        "mean": {title: float(np.mean(values)) for title, values in columns.items()},
        "sd": {title: float(np.std(values, ddof=1)) for title, values in columns.items()},
    }


def results_table(values: Mapping[str, Mapping[str, float]]) -> str:
    """A row for each trial."""
    titles = list(dict.fromkeys(title for row in values.values() for title in row))
    return table(["trial", *titles], ([name, *map(row.get, titles)] for name, row in values.items()))


def plot_trials(path: Path, results: Results, title: str, note: str) -> None:
    """A panel for each figure, with a line for each trial."""
    titles = list(next(iter(results.values())))
    rows, columns = _grid(titles)
    height = 0.5 + rows * (1 + 0.3 * len(results))
    with figure(path, max(6, 1.5 + 2.4 * columns), height, f"{title} (95% intervals)", note) as drawing:
        for axes, name in _panels(drawing, titles, share_y=True):
            values, low, high = _bounds([found[name] for found in results.values()])
            axes.hlines(range(len(results)), low, high, color=COLOURS[0])
            axes.plot(values, range(len(results)), "o", color=COLOURS[0])
            axes.set_yticks(range(len(results)), list(results))
            axes.set(xlabel=fill(name, _TITLE_WIDTH), ylim=(len(results) - 0.5, -0.5))
            axes.set_ylabel("trial" if titles.index(name) % columns == 0 else "")
            axes.grid(color="0.92")
            if name.endswith("fpr_at_recall"):
                axes.set_xlim(0, 1)


def plot_amounts(path: Path, pools: Mapping[str, Mapping[int, Mapping[str, Interval]]], note: str) -> None:
    """`pools` has each pool's figures by the number of sentences added."""
    titles = list(next(iter(pools.values()))[0])
    title = "Against the amount of augmentation (95% intervals)"
    rows, columns = _grid(titles)
    with figure(path, max(6, 2.7 * columns), 1 + 2.4 * rows, title, note) as drawing:
        for axes, name in _panels(drawing, titles, share_y=False):
            for (pool, by_amount), marker in zip(pools.items(), MARKERS, strict=False):
                values, low, high = _bounds([found[name] for found in by_amount.values()])
                axes.plot(list(by_amount), values, marker=marker, markersize=4, label=pool)
                axes.fill_between(list(by_amount), low, high, alpha=0.15)
            axes.set(ylabel=fill(name, _TITLE_WIDTH), xlabel="sentences added")
            if name.endswith("fpr_at_recall"):
                axes.set_ylim(0, 1)
        drawing.legend(*drawing.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(pools))


def _grid(titles: Sequence[str]) -> tuple[int, int]:
    return math.ceil(len(titles) / _COLUMNS), min(len(titles), _COLUMNS)


def _panels(drawing: Figure, titles: Sequence[str], share_y: bool) -> list[tuple[Axes, str]]:
    panels = drawing.subplots(*_grid(titles), sharey=share_y, squeeze=False).ravel()
    for spare in panels[len(titles) :]:
        spare.remove()
    return list(zip(panels, titles, strict=False))


def _bounds(intervals: Sequence[Interval]) -> tuple[list[float], list[float], list[float]]:
    return [i["value"] for i in intervals], [i["low"] for i in intervals], [i["high"] for i in intervals]
