"""A study's trials side by side: their headline figures as metrics, as a table and as a plot."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from ohae.evaluation.binary import interval
from ohae.evaluation.false_positives import figures
from ohae.evaluation.intervals import Interval
from ohae.evaluation.recall import restyled_recall
from ohae.evaluation.suite import Margins, Suite
from ohae.report.figures import COLOURS, MARKERS, figure
from ohae.report.markdown import table

Results = Mapping[str, Mapping[str, Interval]]
"""By trial, and then by a figure's title."""


def headline_figures(suite: Suite, margins: Margins) -> dict[str, Interval]:
    keys = [(domain, "fpr_at_recall") for domain in suite.domains] + [(suite.reference, "f1")]
    keys += [(name, "auc") for name in suite.headline_sets if name not in suite.domains]
    found = figures(suite, margins)
    return {" ".join(key): interval(found[key]) for key in keys}


def restyled_figures(suite: Suite, margins: Margins) -> dict[str, float]:
    return {f"{style} recall": value for style, value in restyled_recall(suite, margins).items() if style != "original"}


def spread(runs: Sequence[Mapping[str, float]]) -> dict[str, dict[str, float]]:
    columns = {title: [run[title] for run in runs] for title in runs[0]}
    return {
        "mean": {title: float(np.mean(values)) for title, values in columns.items()},
        "sd": {title: float(np.std(values, ddof=1)) for title, values in columns.items()},
    }


def results_table(values: Mapping[str, Mapping[str, float]]) -> str:
    titles = list(dict.fromkeys(title for row in values.values() for title in row))
    return table(["trial", *titles], ([name, *map(row.get, titles)] for name, row in values.items()))


def plot_trials(path: Path, results: Results, title: str, note: str) -> None:
    titles = list(next(iter(results.values())))
    with figure(path, 1.5 + 2.1 * len(titles), 1.5 + 0.3 * len(results), f"{title} (95% intervals)", note) as drawing:
        panels = drawing.subplots(1, len(titles), sharey=True, squeeze=False)[0]
        for axes, name in zip(panels, titles, strict=True):
            values, low, high = _bounds([found[name] for found in results.values()])
            axes.hlines(range(len(results)), low, high, color=COLOURS[0])
            axes.plot(values, range(len(results)), "o", color=COLOURS[0])
            axes.set_yticks(range(len(results)), list(results))
            axes.set(title=name, ylim=(len(results) - 0.5, -0.5))
            axes.grid(color="0.92")
            if name.endswith("fpr_at_recall"):
                axes.set_xlim(0, 1)


def plot_amounts(path: Path, pools: Mapping[str, Mapping[int, Mapping[str, Interval]]], note: str) -> None:
    """`pools` has each pool's figures by the number of sentences added."""
    titles = list(next(iter(pools.values()))[0])
    title = "Against the amount of augmentation (95% intervals)"
    with figure(path, 2.3 * len(titles), 3.4, title, note) as drawing:
        panels: list[Axes] = list(drawing.subplots(1, len(titles), squeeze=False)[0])
        for axes, name in zip(panels, titles, strict=True):
            for (pool, by_amount), marker in zip(pools.items(), MARKERS, strict=False):
                values, low, high = _bounds([found[name] for found in by_amount.values()])
                axes.plot(list(by_amount), values, marker=marker, markersize=4, label=pool)
                axes.fill_between(list(by_amount), low, high, alpha=0.15)
            axes.set(title=name, xlabel="sentences added")
            if name.endswith("fpr_at_recall"):
                axes.set_ylim(0, 1)
        drawing.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(pools))


def _bounds(intervals: Sequence[Interval]) -> tuple[list[float], list[float], list[float]]:
    return [i["value"] for i in intervals], [i["low"] for i in intervals], [i["high"] for i in intervals]
