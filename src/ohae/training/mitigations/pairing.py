"""Counterfactual logit pairing (Garg et al., 2019): swapping one keyword for another should not move the logit."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from ohae.corpora.records import Record
from ohae.settings import Name
from ohae.text.particles import replace_noun
from ohae.training.mitigation import Mitigation, Resources

if TYPE_CHECKING:
    from torch import Tensor

    from ohae.training.step import Step


class Pairing(Mitigation):
    keywords: Name
    alpha: float = Field(ge=0)

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        terms, matcher = resources.keywords.lists[self.keywords], resources.keywords.matcher()

        def swaps(text: str) -> list[str]:
            found = [match for match in matcher.find(text) if match.keyword in terms]
            return [replace_noun(text, match.span, term) for match in found for term in terms if term != match.keyword]

        return [record.tagged(swaps=swaps(record.text)) for record in records]

    def penalty(self, step: Step) -> Tensor | float:
        paired = [(record.text, swaps) for record in step.records if (swaps := record.tag("swaps"))]
        pairs = [(text, swaps[step.rng.integers(len(swaps))]) for text, swaps in paired][step.share]
        if not pairs:
            return 0.0
        margins = step.margins([text for pair in pairs for text in pair])
        return self.alpha * (margins[0::2] - margins[1::2]).abs().sum() / len(step.records)
