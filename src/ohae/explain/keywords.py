"""How much each keyword matters to several models, measured on the same occurrences in the same contexts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ohae.corpora.draws import draw
from ohae.explain.contexts import Context
from ohae.explain.soc import DrawContexts, Margins, Occluder
from ohae.models.protocol import Floats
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
