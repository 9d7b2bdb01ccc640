"""Plots of the data, before any model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ohae.plots import figure


def plot_class_counts(path: Path, counts: Mapping[str, Mapping[str, Mapping[str, int]]], note: str) -> None:
    """`counts` is by task, split and class."""
    with figure(path, max(5, 3 * len(counts)), 3.4, "Comments in each class", note) as drawing:
        panels = drawing.subplots(1, len(counts), sharey=True, squeeze=False)[0]
        for axes, (task, by_split) in zip(panels, counts.items(), strict=True):
            for place, (split, by_class) in enumerate(by_split.items()):
                at = np.arange(len(by_class)) + (place - 1) * 0.3
                axes.bar_label(axes.bar(at, list(by_class.values()), 0.3, label=split), fontsize=7)
                axes.set_xticks(range(len(by_class)), list(by_class))
            axes.set(title=task, xlabel="class")
        panels[0].set_ylabel("comments")
        drawing.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


def plot_lengths(path: Path, lengths: Mapping[str, Sequence[int]], note: str) -> None:
    with figure(path, max(5, 2.8 * len(lengths)), 3, "Length of the texts", note) as drawing:
        panels = drawing.subplots(1, len(lengths), sharey=True, squeeze=False)[0]
        for axes, (name, values) in zip(panels, lengths.items(), strict=True):
            shares = np.full(len(values), 1 / len(values))
            axes.hist(np.minimum(values, 200), bins=range(0, 201, 10), weights=shares, edgecolor="white")
            axes.set(title=f"{name} (mean {np.mean(values):.0f})", xlabel="characters")
        panels[0].set_ylabel("share of the texts")
