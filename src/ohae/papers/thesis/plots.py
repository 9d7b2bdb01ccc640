"""Plots of the variants' false positives and training, from the tables that evaluation writes."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ohae.evaluation.groups import FPR, LEAST_ROWS
from ohae.plots import COLOURS, MARKERS, figure
from ohae.tables.printed import Row

_COLUMNS = 3


def plot_by_domain(path: Path, rows: Sequence[Row], recall: float, note: str) -> None:
    """Each model's `fpr_at_recall`, with a panel for each set of harmless sentences."""
    domains = _grouped(rows, "domain")
    title = f"Harmless keyword sentences flagged when {recall:.0%} of hate is caught (95% intervals)"
    with figure(path, *_size(len(domains), 3.2, 3.4), title, note) as drawing:
        for axes, (domain, group) in zip(_panels(drawing, len(domains)), domains.items(), strict=False):
            _bars(axes, group, "fpr_at_recall")
            axes.set(title=f"{domain}\n({group[0]['rows']} sentences)", xlabel="false positive rate")


def plot_by_keyword(path: Path, rows: Sequence[Row], recall: float, note: str) -> None:
    """The same for each keyword, as a heat map."""
    domains, models = _grouped(rows, "domain"), list(_grouped(rows, "model"))
    keywords = sorted(_grouped(rows, "keyword"))
    title = f"False positive rate by keyword at {recall:.0%} recall (in brackets: sentences)"
    width = max(6, (1.4 + 0.32 * len(models)) * len(domains))
    with figure(path, width, 2 + 0.19 * len(keywords), title, note) as drawing:
        panels = _panels(drawing, len(domains), False, columns=len(domains))
        for axes, (domain, group) in zip(panels, domains.items(), strict=False):
            rates = {(row["keyword"], row["model"]): float(row["fpr_at_recall"]) for row in group}
            counts = {row["keyword"]: row["rows"] for row in group}
            grid = np.array([[rates.get((keyword, model), np.nan) for model in models] for keyword in keywords])
            axes.imshow(grid, cmap="Oranges", vmin=-0.05, vmax=1, aspect="auto")
            for (y, x), rate in np.ndenumerate(grid):
                if not np.isnan(rate):
                    colour = "white" if rate > 0.6 else "black"
                    axes.text(x, y, f"{rate:.0%}", ha="center", va="center", fontsize=7, color=colour)
            axes.set_yticks(range(len(keywords)), [f"{keyword} ({counts.get(keyword, 0)})" for keyword in keywords])
            axes.set_xticks(range(len(models)), models, rotation=45, ha="right")
            axes.set_title(domain)


def plot_against_recall(path: Path, rows: Sequence[Row], recall: float, note: str) -> None:
    """How false positives grow as the threshold falls."""
    domains = _grouped(rows, "domain")
    with figure(path, *_size(len(domains), 3.4, 3.9), "False positives against recall of hate", note) as drawing:
        panels = _panels(drawing, len(domains))
        for axes, (domain, group) in zip(panels, domains.items(), strict=False):
            _lines(axes, group, "recall", "fpr")
            axes.axvline(recall, color="grey", linestyle=":")
            axes.set(title=domain, xlabel="recall on dev")
        panels[0].set_ylabel("false positive rate")
        _legend(drawing, panels[0])


def plot_implicit(path: Path, rows: Sequence[Row], recall: float, note: str) -> None:
    """Each model's recall on each kind of dev's hate."""
    kinds = _grouped(rows, "kind")
    title = f"Recall by kind of hate, when {recall:.0%} of all hate is caught (95% intervals)"
    with figure(path, *_size(len(kinds), 3.2, 3.4), title, note) as drawing:
        for axes, (kind, group) in zip(_panels(drawing, len(kinds)), kinds.items(), strict=False):
            _bars(axes, group, "value")
            axes.set(title=f"{kind} ({group[0]['rows']} comments)", xlabel="recall on dev")


def plot_groups(path: Path, rows: Sequence[Row], note: str) -> None:
    """Each model's recall on each attacked group that has enough rows."""
    title = f"Recall by attacked group on K-MHaS, at {FPR:.0%} false alarms (95% intervals; in brackets: rows)"
    _plot_rates(path, [row for row in rows if int(row["rows"]) >= LEAST_ROWS], "group", title, note)


def plot_behaviours(path: Path, rows: Sequence[Row], note: str) -> None:
    """Each model's accuracy on each kind of behaviour case."""
    _plot_rates(
        path, rows, "kind", "Model-written cases answered as expected (95% intervals; in brackets: cases)", note
    )


def plot_training(path: Path, rows: Sequence[Row], note: str) -> None:
    """Each variant's losses and valid figures, step by step."""
    columns = {"loss": "cross-entropy", "penalty": "penalty", "valid_f1": "valid F1", "valid_auc": "valid AUC"}
    with figure(path, 12, 3.4, "Training", note) as drawing:
        panels = _panels(drawing, len(columns), False, columns=len(columns))
        for axes, (column, title) in zip(panels, columns.items(), strict=True):
            _lines(axes, rows, "step", column)
            axes.set(title=title, xlabel="step")
        _legend(drawing, panels[0])


def _plot_rates(path: Path, rows: Sequence[Row], column: str, title: str, note: str) -> None:
    """A line for each value of `column` and a marker for each model, the lowest mean first."""
    lines, models = _grouped(rows, column), _grouped(rows, "model")
    names = sorted(lines, key=lambda name: sum(_numbers(lines[name], "value")))
    with figure(path, 8.5, 1.8 + 0.32 * len(names), title, note) as drawing:
        [axes] = _panels(drawing, 1)
        for index, ((model, own), marker, colour) in enumerate(zip(models.items(), cycle(MARKERS), cycle(COLOURS))):
            places = [names.index(row[column]) + 0.7 * ((index + 0.5) / len(models) - 0.5) for row in own]
            axes.hlines(places, _numbers(own, "low"), _numbers(own, "high"), color=colour, linewidth=1)
            axes.plot(_numbers(own, "value"), places, marker, color=colour, markersize=4, label=model)
        axes.set_yticks(range(len(names)), [f"{name} ({lines[name][0]['rows']})" for name in names])
        axes.set(xlim=(-0.02, 1.02), ylim=(max(len(names), 1) - 0.5, -0.5))
        axes.grid(axis="x", color="0.92")
        if rows:
            _legend(drawing, axes)
        else:
            axes.text(0.5, 0, "This project has no set for this plot.", ha="center")


def _size(panels: int, width: float, height: float) -> tuple[float, float]:
    return max(7.5, width * min(panels, _COLUMNS)), height * math.ceil(max(1, panels) / _COLUMNS)


def _panels(drawing: Figure, count: int, share_y: bool = True, columns: int = _COLUMNS) -> list[Axes]:
    count = max(1, count)
    columns = min(count, max(1, columns))
    panels = list(drawing.subplots(math.ceil(count / columns), columns, sharey=share_y, squeeze=False).ravel())
    for spare in panels[count:]:
        spare.remove()
    return panels[:count]


def _bars(axes: Axes, rows: Sequence[Row], column: str) -> None:
    values, low, high = (_numbers(rows, name) for name in (column, "low", "high"))
    places = range(len(rows))
    axes.barh(places, values, color=COLOURS, alpha=0.85)
    axes.hlines(places, low, high, color="black")
    for place, value, end in zip(places, values, high, strict=True):
        axes.text(end + 0.02, place, f"{value:.2f}", va="center")
    axes.set_yticks(places, [row["model"] for row in rows])
    axes.set(xlim=(0, 1.15), xticks=np.linspace(0, 1, 6), ylim=(len(rows) - 0.4, -0.6))


def _lines(axes: Axes, rows: Sequence[Row], x: str, y: str) -> None:
    for index, ((model, line), marker) in enumerate(zip(_grouped(rows, "model").items(), cycle(MARKERS))):
        # Colours and markers run out together.
        style = "-" if index < len(COLOURS) else "--"
        axes.plot(_numbers(line, x), _numbers(line, y), linestyle=style, marker=marker, markersize=3.5, label=model)


def _legend(drawing: Figure, axes: Axes) -> None:
    drawing.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=6)


def _grouped(rows: Sequence[Row], column: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def _numbers(rows: Sequence[Row], column: str) -> list[float]:
    return [float(row[column]) for row in rows]
