"""Entropy-based attention regularisation (Attanasio et al., 2022), which needs no list of words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from ohae.training.mitigation import Mitigation

if TYPE_CHECKING:
    from torch import Tensor

    from ohae.training.step import Step


class Ear(Mitigation):
    alpha: float = Field(ge=0)

    def penalty(self, step: Step) -> Tensor | float:
        if not (texts := [record.text for record in step.records[step.share]]):
            return 0.0
        layers, is_token = step.attention(texts)
        # As in the paper, the heads' mean goes through a second softmax.
        logs = layers.mean(dim=2).masked_fill(~is_token[:, None], -1e4).log_softmax(dim=-1)
        entropy = -(logs.exp() * logs).sum(dim=-1)
        return -self.alpha * ((entropy * is_token).sum(dim=-1) / is_token.sum(dim=-1)).sum() / len(step.records)
