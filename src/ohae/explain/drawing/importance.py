"""Each keyword's mean importance to each model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from ohae.plots import figure
from ohae.tables.printed import Row


def plot_importances(path: Path, rows: Sequence[Row], note: str) -> None:
    lists = [[row for row in rows if row["list"] == name] for name in dict.fromkeys(row["list"] for row in rows)]
    models = list(dict.fromkeys(row["model"] for row in rows))
    longest = max((len(group) // len(models) for group in lists), default=0)
    # One scale for every list, of at least a logit so that noise stays pale.
    scale = max([1.0, *(abs(row["importance"]) for row in rows)])
    title = "Mean importance of each keyword on valid, in logits: + is towards hate"
    with figure(path, max(7, (1.4 + 0.55 * len(models)) * len(lists)), 2 + 0.2 * longest, title, note) as drawing:
        for place, group in enumerate(lists, start=1):
            _table(drawing.add_subplot(1, len(lists), place), group, models, scale)


def _table(axes: Axes, rows: Sequence[Row], models: Sequence[str], scale: float) -> None:
    values = {(row["keyword"], row["model"]): row["importance"] for row in rows}
    counts = {row["keyword"]: row["occurrences"] for row in rows}
    keywords = sorted(counts, key=lambda keyword: -values[keyword, models[0]])
    grid = np.array([[values[keyword, model] for model in models] for keyword in keywords])
    axes.imshow(grid, cmap="RdBu_r", vmin=-scale, vmax=scale, aspect="auto")
    for (y, x), value in np.ndenumerate(grid):
        colour = "white" if abs(value) > 0.6 * scale else "black"
        axes.text(x, y, f"{value:+.2f}", ha="center", va="center", fontsize=7, color=colour)
    axes.set_yticks(range(len(keywords)), [f"{keyword} ({counts[keyword]})" for keyword in keywords])
    axes.set_xticks(range(len(models)), models, rotation=45, ha="right")
    axes.set_title(f"{rows[0]['list']} (occurrences)")
