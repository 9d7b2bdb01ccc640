"""Explaining one text: tokens, then ever longer phrases, then the whole sentence."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Literal

from ohae.explain.contexts import DrawSettings, own_sentence
from ohae.explain.settings import check_explainable, check_sampling
from ohae.explain.soc import Occluder, SpanScorer, context_source, find_tokens
from ohae.models.detector import Detector
from ohae.models.levels import scores_of
from ohae.moderate.appeal import Verdict, verdict_of
from ohae.moderate.lists import listed_margins
from ohae.text.normalise import Span

_ROUNDS = 10

Importances = Callable[[Sequence[Span]], Sequence[float]]


@dataclass(frozen=True)
class Phrase:
    """A stretch of the explained text, `text[start:end]`, and how much it matters."""

    start: int
    end: int
    importance: float
    """In logits: positive pushes towards hate, and negative away from it."""


@dataclass(frozen=True)
class Explanation:
    """A text, its score, and the importance of its tokens and phrases."""

    text: str
    score: float
    levels: list[list[Phrase]]
    """Every token first and the whole text last. A level's phrases are in order and do not overlap."""
    method: Literal["soc", "occlusion"]
    model: str
    verdict: Verdict = field(kw_only=True, compare=False)


def explain(detector: Detector, text: str, *, neighbours: int = 10, samples: int = 10, seed: int = 0) -> Explanation:
    """By SOC, or by plain occlusion if the model has no context sampler or nothing is to be redrawn."""
    check_explainable(text)
    check_sampling(neighbours, samples, seed)
    settings = DrawSettings(neighbours=int(neighbours), samples=int(samples), seed=int(seed))
    draw = context_source(detector.sampler, settings)
    occluder = Occluder(partial(listed_margins, detector))
    levels = agglomerate(find_tokens(occluder, text), (0, len(text)), SpanScorer(occluder, text, draw))
    method: Literal["soc", "occlusion"] = "occlusion" if draw is own_sentence else "soc"
    verdict = verdict_of(detector, text)
    score = float(scores_of(listed_margins(detector, [text]))[0])
    return Explanation(text, score, levels, method, detector.name, verdict=verdict)


def agglomerate(tokens: Sequence[Span], whole: Span, importances: Importances) -> list[list[Phrase]]:
    """Each round selects another tenth of the tokens, those that matter most. Selected neighbours form a phrase."""

    def measured(spans: Sequence[Span]) -> list[Phrase]:
        return [Phrase(*span, value) for span, value in zip(spans, importances(spans), strict=True)]

    def span_of(first: int, last: int) -> Span:
        return tokens[first][0], tokens[last][1]

    levels = [measured(tokens)]
    drawn = set(tokens)
    # How much each unselected token matters: alone at first, and later by what it adds to the phrase beside it.
    waiting = {index: abs(phrase.importance) for index, phrase in enumerate(levels[0])}
    per_round = math.ceil(len(tokens) / _ROUNDS)
    while len(waiting) > per_round:
        for index in sorted(waiting, key=waiting.__getitem__, reverse=True)[:per_round]:
            del waiting[index]
        runs = _runs([index not in waiting for index in range(len(tokens))])
        growths = [(n, i) for n, (first, last) in enumerate(runs) for i in (first - 1, last + 1) if i in waiting]
        if len(waiting) <= per_round:
            growths = []  # The rest are all selected next, whatever they add.
        spans = [span_of(*run) for run in runs]
        phrases = measured(spans + [span_of(min(runs[n][0], i), max(runs[n][1], i)) for n, i in growths])
        waiting |= {index: 0.0 for _, index in growths}
        for (n, index), grown in zip(growths, phrases[len(runs) :], strict=True):
            waiting[index] = max(waiting[index], abs(grown.importance - phrases[n].importance))
        if not drawn.issuperset(spans):
            levels.append(phrases[: len(runs)])
            drawn.update(spans)
    return levels if whole in drawn else [*levels, measured([whole])]


def _runs(selected: Sequence[bool]) -> list[tuple[int, int]]:
    """The first and last index of each stretch of selected tokens."""
    stretches = (list(indices) for chosen, indices in groupby(range(len(selected)), selected.__getitem__) if chosen)
    return [(indices[0], indices[-1]) for indices in stretches]
