"""The SOC penalty of Kennedy et al. (2020): α · Σ φ(w)², summed over a batch's keyword occurrences."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from ohae.corpora.records import Record
from ohae.explain.contexts import Context
from ohae.settings import Name
from ohae.training.mitigation import Mitigation, Resources

if TYPE_CHECKING:
    from torch import Tensor

    from ohae.training.step import Step


class Soc(Mitigation):
    """A record's `occurrences` tag may hold contexts that were drawn beforehand. The rest are drawn here."""

    keywords: Name
    alpha: float = Field(ge=0)
    occurrences: int | None = Field(ge=1)
    """Estimate the penalty from this many occurrences a batch; null computes it exactly."""

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        terms, matcher = resources.keywords.lists[self.keywords], resources.keywords.matcher()
        # An earlier mitigation may have added or reworded a row, so its keywords are found again.
        phrases = [[Context(r.text, *m.span) for m in matcher.find(r.text) if m.keyword in terms] for r in records]
        known = {Context(*o["contexts"][0]): o["contexts"] for r in records for o in r.tag("occurrences", ())}
        if new := list(dict.fromkeys(phrase for own in phrases for phrase in own if phrase not in known)):
            known |= dict(zip(new, resources.contexts(new), strict=True))
        return [r.tagged(penalised=[known[phrase] for phrase in own]) for r, own in zip(records, phrases, strict=True)]

    def penalty(self, step: Step) -> Tensor | float:
        occurrences = [
            [Context(*context) for context in contexts]
            for record in step.records
            for contexts in record.tag("penalised", ())
        ]
        if not self.alpha or not occurrences[: self.occurrences][step.share]:
            return 0.0
        if self.occurrences is None:
            return self.alpha * _exact(occurrences[step.share], step)
        return self.alpha * _estimated(occurrences, self.occurrences, step)


def _exact(occurrences: list[list[Context]], step: Step) -> Tensor | float:
    values = step.effects([context for contexts in occurrences for context in contexts])
    return sum((part.mean().square() for part in values.split([len(contexts) for contexts in occurrences])), 0.0)


def _estimated(occurrences: list[list[Context]], most: int, step: Step) -> Tensor:
    """Unbiased in value and gradient. Squaring one draw would add its variance, so each factor has its own."""
    chosen = [occurrences[index] for index in step.rng.permutation(len(occurrences))[:most]]
    pairs = [[contexts[index] for index in step.rng.integers(len(contexts), size=2)] for contexts in chosen]
    values = step.effects([context for pair in pairs[step.share] for context in pair])
    return (values[0::2] * values[1::2]).sum() * len(occurrences) / len(chosen)
