"""The SOC penalty of Kennedy et al. (2020): α · Σ φ(w)², summed over a batch's keyword occurrences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from ohae.corpora.records import Record
from ohae.explain.contexts import Context
from ohae.training.settings import SocSettings

Effects = Callable[[Sequence[Context]], torch.Tensor]
"""For each context, s(x) − s(x with the phrase occluded), with gradients through both terms."""


@dataclass(frozen=True)
class SocPenalty:
    """Reads each record's `occurrences` tag: for every keyword in it, the contexts drawn beforehand."""

    settings: SocSettings

    def __call__(
        self, batch: Sequence[Record], effects: Effects, rng: np.random.Generator, share: slice
    ) -> torch.Tensor:
        occurrences = [
            [Context(*context) for context in occurrence["contexts"]]
            for record in batch
            for occurrence in record.tags.get("occurrences", ())
        ]
        alpha, most = self.settings.alpha, self.settings.occurrences
        if not alpha or not occurrences[:most][share]:
            return torch.zeros(())
        if most is None:
            return alpha * _exact(occurrences[share], effects)
        return alpha * _estimated(occurrences, effects, most, rng, share)


def _exact(occurrences: list[list[Context]], effects: Effects) -> torch.Tensor:
    values = effects([context for contexts in occurrences for context in contexts])
    importances = [part.mean() for part in values.split([len(contexts) for contexts in occurrences])]
    return torch.stack(importances).square().sum()


def _estimated(
    occurrences: list[list[Context]], effects: Effects, most: int, rng: np.random.Generator, share: slice
) -> torch.Tensor:
    """Unbiased in value and gradient. Squaring one draw would add its variance, so each factor has its own."""
    chosen = [occurrences[index] for index in rng.permutation(len(occurrences))[:most]]
    pairs = [[contexts[index] for index in rng.integers(len(contexts), size=2)] for contexts in chosen]
    values = effects([context for pair in pairs[share] for context in pair])
    return (values[0::2] * values[1::2]).sum() * len(occurrences) / len(chosen)
