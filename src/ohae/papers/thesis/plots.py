"""Plots of the variants' false positives and training, from the tables that evaluation writes."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ohae.evaluation.groups import FPR, LEAST_ROWS
from ohae.plots import figure, model_style
from ohae.tables.printed import Row

_FULL_CELL = 10
"""A keyword with this many sentences fills its cell."""


def plot_by_domain(path: Path, rows: Sequence[Row], recall: float, note: str) -> None:
    """Each model's `fpr_at_recall`, with a panel for each set of harmless sentences."""
    title = f"Harmless keyword sentences flagged when {recall:.0%} of hate is caught (95% intervals)"
    _plot_bars(path, _grouped(rows, "set"), "sentences", "false positive rate", title, note)


def plot_implicit(path: Path, rows: Sequence[Row], recall: float, note: str) -> None:
    """Each model's recall on each kind of dev's hate."""
    title = f"Recall by kind of hate, when {recall:.0%} of all hate is caught (95% intervals)"
    _plot_bars(path, _grouped(rows, "kind"), "comments", "recall on dev", title, note)


def plot_by_keyword(path: Path, rows: Sequence[Row], recall: float, glosses: Mapping[str, str], note: str) -> None:
    """A panel for each set, in which a cell's shade is its rate and its width shows how many sentences it has."""
    domains, models = _grouped(rows, "domain"), list(_grouped(rows, "model"))
    keywords = sorted(_grouped(rows, "keyword"))
    title = (
        f"False positive rate by keyword at {recall:.0%} recall, in percent\n"
        f"n counts the sentences, and a cell with fewer than {_FULL_CELL} is painted only in part"
    )
    width = 2.2 + (0.45 + 0.27 * len(models)) * len(domains)
    with figure(path, max(6.5, width), 2.2 + 0.18 * len(keywords), title, note) as drawing:
        panels = _panels(drawing, len(domains), len(domains))
        for axes, (domain, group) in zip(panels, domains.items(), strict=False):
            xs, ys = [models.index(r["model"]) + 1 for r in group], [keywords.index(r["keyword"]) for r in group]
            rates, filled = _numbers(group, "fpr_at_recall"), np.minimum(_numbers(group, "rows"), _FULL_CELL)
            shades = colormaps["Oranges"](0.08 + 0.62 * np.array(rates))
            axes.barh(ys, 0.96 * filled / _FULL_CELL, 0.92, np.subtract(xs, 0.48), color=shades)
            for x, y, rate in zip(xs, ys, rates, strict=True):
                axes.text(x, y, f"{100 * rate:.0f}", ha="center", va="center", fontsize=7)
            for y, count in {y: row["rows"] for y, row in zip(ys, group, strict=True)}.items():
                axes.text(0, y, count, ha="center", va="center", fontsize=7, color="0.35", style="italic")
            axes.set_xticks(range(len(models) + 1), ["n", *models], rotation=90)
            axes.set(title=domain, xlabel="model", xlim=(-0.5, len(models) + 0.5), ylim=(len(keywords) - 0.5, -0.5))
        panels[0].set_yticks(range(len(keywords)), [f"{glosses.get(k, '')}  {k}".strip() for k in keywords], fontsize=8)
        panels[0].set_ylabel("keyword")


def plot_against_recall(path: Path, rows: Sequence[Row], recall: float, note: str) -> None:
    """How false positives grow as the threshold falls."""
    domains = _grouped(rows, "domain")
    columns = _columns(len(domains))
    height = 1.2 + 2.6 * math.ceil(len(domains) / columns)
    with figure(path, max(7.5, 3 * columns), height, "False positives against recall of hate", note) as drawing:
        panels = _panels(drawing, len(domains), columns, "false positive rate")
        for axes, (domain, group) in zip(panels, domains.items(), strict=False):
            _lines(axes, group, "recall", "fpr")
            axes.axvline(recall, color="grey", linestyle=":")
            axes.set(title=domain, xlabel="recall on dev")
        _legend(drawing)


def plot_groups(path: Path, rows: Sequence[Row], note: str) -> None:
    """Each model's recall on each attacked group that has enough rows."""
    title = f"Recall by attacked group on K-MHaS, at {FPR:.0%} false alarms (95% intervals)"
    _plot_rates(path, [row for row in rows if int(row["rows"]) >= LEAST_ROWS], "group", "recall", title, note)


def plot_behaviours(path: Path, rows: Sequence[Row], note: str) -> None:
    """Each model's accuracy on each kind of behaviour case."""
    _plot_rates(path, rows, "kind", "accuracy", "Model-written cases answered as expected (95% intervals)", note)


def plot_training(path: Path, rows: Sequence[Row], note: str) -> None:
    """Each variant's losses and figures, step by step. Each validation set has its own row of panels."""
    labels = {"loss": "cross-entropy", "penalty": "penalty", "valid_f1": "F1", "valid_auc": "AUC"}
    sets = _grouped(rows, "valid_rows")
    with figure(path, 12, 0.9 + 2.6 * len(sets), "Training", note) as drawing:
        grid = drawing.subplots(len(sets), len(labels), squeeze=False)
        for panels, (count, curves) in zip(grid, sets.items(), strict=True):
            for axes, (column, label) in zip(panels, labels.items(), strict=True):
                for run in _grouped(curves, "seed").values():
                    _lines(axes, run, "step", column)
                title = f"valid, {int(count):,} rows" if column.startswith("valid") else "train"
                axes.set(title=title, xlabel="step", ylabel=label)
        _legend(drawing)


def _plot_bars(path: Path, groups: Mapping[str, Sequence[Row]], unit: str, label: str, title: str, note: str) -> None:
    columns, bars = _columns(len(groups)), max(map(len, groups.values()), default=0)
    height = 0.6 + (1.1 + 0.22 * bars) * math.ceil(len(groups) / columns)
    with figure(path, max(7.5, 0.8 + 2.6 * columns), max(2, height), title, note) as drawing:
        for axes, (name, rows) in zip(_panels(drawing, len(groups), columns, "model"), groups.items(), strict=False):
            values, low, high = (_numbers(rows, column) for column in ("value", "low", "high"))
            places = range(len(rows))
            axes.barh(places, values, color=[model_style(row["model"])["color"] for row in rows])
            axes.hlines(places, low, high, color="black")
            for place, value, end in zip(places, values, high, strict=True):
                axes.text(end + 0.02, place, f"{value:.2f}", va="center")
            axes.set_yticks(places, [row["model"] for row in rows])
            axes.set(xlim=(0, 1.15), xticks=np.linspace(0, 1, 6), ylim=(len(rows) - 0.4, -0.6))
            axes.set(title=f"{name}\n({rows[0]['rows']} {unit})", xlabel=label)


def _plot_rates(path: Path, rows: Sequence[Row], column: str, label: str, title: str, note: str) -> None:
    """A line for each value of `column` and a marker for each model, the lowest mean first."""
    lines, models = _grouped(rows, column), _grouped(rows, "model")
    names = sorted(lines, key=lambda name: sum(_numbers(lines[name], "value")))
    with figure(path, 8.5, 2 + 0.32 * len(names), title, note) as drawing:
        [axes] = _panels(drawing, 1, 1, f"{column} (rows)")
        for index, (model, own) in enumerate(models.items()):
            style = model_style(model)
            places = [names.index(row[column]) + 0.7 * ((index + 0.5) / len(models) - 0.5) for row in own]
            axes.hlines(places, _numbers(own, "low"), _numbers(own, "high"), color=style["color"], linewidth=1)
            axes.plot(_numbers(own, "value"), places, linestyle="", markersize=4, label=model, **style)
        axes.set_yticks(range(len(names)), [f"{name} ({lines[name][0]['rows']})" for name in names])
        axes.set(xlabel=label, xlim=(-0.02, 1.02), ylim=(max(len(names), 1) - 0.5, -0.5))
        axes.grid(axis="x", color="0.92")
        if rows:
            _legend(drawing)
        else:
            axes.text(0.5, 0, "This project has no set for this plot.", ha="center")


def _columns(panels: int) -> int:
    """As many as fill the fewest rows of up to five."""
    return math.ceil(panels / math.ceil(panels / 5)) if panels else 1


def _panels(drawing: Figure, count: int, columns: int, y_label: str = "") -> list[Axes]:
    count, columns = max(1, count), max(1, columns)
    grid = drawing.subplots(math.ceil(count / columns), columns, sharey=True, squeeze=False)
    for axes in grid[:, 0]:
        axes.set_ylabel(y_label)
    for spare in grid.flat[count:]:
        spare.remove()
    return list(grid.flat[:count])


def _lines(axes: Axes, rows: Sequence[Row], x: str, y: str) -> None:
    for model, line in _grouped(rows, "model").items():
        axes.plot(_numbers(line, x), _numbers(line, y), markersize=3.5, label=model, **model_style(model))


def _legend(drawing: Figure) -> None:
    if lines := {str(line.get_label()): line for axes in drawing.axes for line in axes.get_legend_handles_labels()[0]}:
        drawing.legend(lines.values(), lines, loc="outside lower center", ncols=6)


def _grouped(rows: Sequence[Row], column: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def _numbers(rows: Sequence[Row], column: str) -> list[float]:
    return [float(row[column]) for row in rows]
