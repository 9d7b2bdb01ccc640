"""How much each keyword matters to several models, measured on the same occurrences, and the plot of that."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes

from ohae.corpora.draws import draw
from ohae.explain.contexts import Context, DrawContexts
from ohae.explain.soc import Margins, Occluder
from ohae.models.protocol import Floats
from ohae.plots import figure
from ohae.tables.printed import Row
from ohae.text.keywords import KeywordMatcher

ByKeyword = Mapping[str, Floats]
"""The importance of each measured occurrence."""


@dataclass(frozen=True)
class Occurrences:
    contexts: dict[str, list[list[Context]]]
    """For each keyword that occurs, the contexts of each chosen occurrence."""

    @classmethod
    def choose(cls, texts: Iterable[str], matcher: KeywordMatcher, source: DrawContexts, most: int, seed: int) -> Self:
        found: dict[str, list[Context]] = {}
        for text in dict.fromkeys(texts):
            for match in matcher.find(text):
                found.setdefault(match.keyword, []).append(Context(text, *match.span))
        chosen = {k: sorted(found[k], key=lambda phrase: draw(seed, *phrase))[:most] for k in sorted(found)}
        drawn = iter(source([phrase for phrases in chosen.values() for phrase in phrases]))
        return cls({keyword: [next(drawn) for _ in phrases] for keyword, phrases in chosen.items()})

    def importances(self, margins: Margins) -> ByKeyword:
        values = iter(Occluder(margins).importances([each for its in self.contexts.values() for each in its]))
        return {keyword: np.array([next(values) for _ in its]) for keyword, its in self.contexts.items()}


def mean_square(importances: ByKeyword, keywords: Sequence[str]) -> float:
    """The mean of φ² over the keywords' occurrences: what the SOC penalty pushes down. NaN if none occurs."""
    squares = [value**2 for keyword in keywords for value in importances.get(keyword, ())]
    return float(np.mean(squares)) if squares else float("nan")


def keyword_rows(
    models: Mapping[str, ByKeyword], lists: Mapping[str, Sequence[str]], reference: str
) -> list[dict[str, Any]]:
    """Each keyword's mean importance to each model, and its change from the `reference` model."""
    before = models[reference]
    return [
        {
            "list": name,
            "keyword": keyword,
            "model": model,
            "occurrences": len(after[keyword]),
            "importance": float(after[keyword].mean()),
            "change": float(after[keyword].mean() - before[keyword].mean()),
        }
        for name, keywords in lists.items()
        for keyword in keywords
        if keyword in before
        for model, after in models.items()
    ]


def plot_importances(path: Path, rows: Sequence[Row], note: str, glosses: Mapping[str, str] | None = None) -> None:
    lists = [[row for row in rows if row["list"] == name] for name in dict.fromkeys(row["list"] for row in rows)]
    models = list(dict.fromkeys(row["model"] for row in rows))
    longest = max((len(group) // len(models) for group in lists), default=0)
    # One scale for every list, of at least a logit so that noise stays pale.
    scale = max([1.0, *(abs(row["importance"]) for row in rows)])
    title = "Mean importance of each keyword on valid, in logits: + is towards hate"
    with figure(
        path, max(7, ((2.8 if glosses else 1.4) + 0.55 * len(models)) * len(lists)), 2 + 0.2 * longest, title, note
    ) as drawing:
        for place, group in enumerate(lists, start=1):
            _table(drawing.add_subplot(1, len(lists), place), group, models, scale, glosses or {})


def _table(axes: Axes, rows: Sequence[Row], models: Sequence[str], scale: float, glosses: Mapping[str, str]) -> None:
    values = {(row["keyword"], row["model"]): row["importance"] for row in rows}
    counts = {row["keyword"]: row["occurrences"] for row in rows}
    keywords = sorted(counts, key=lambda keyword: -values[keyword, models[0]])
    grid = np.array([[values[keyword, model] for model in models] for keyword in keywords])
    axes.imshow(grid, cmap="RdBu_r", vmin=-scale, vmax=scale, aspect="auto")
    for (y, x), value in np.ndenumerate(grid):
        colour = "white" if abs(value) > 0.6 * scale else "black"
        axes.text(x, y, f"{value:+.2f}", ha="center", va="center", fontsize=7, color=colour)
    axes.set_yticks(range(len(keywords)), [f"{glosses.get(k, '')}  {k} ({counts[k]})".strip() for k in keywords])
    axes.set_xticks(range(len(models)), models, rotation=45, ha="right")
    axes.set(title=rows[0]["list"], xlabel="model", ylabel="keyword (occurrences)")
