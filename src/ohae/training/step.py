"""One batch as a penalty sees it. Whatever it computes has gradients, and no dropout."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from ohae.corpora.records import Record
from ohae.explain.contexts import Context
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.encoder.tokens import Tokens
from ohae.outputs import HATE


@dataclass(frozen=True)
class Step:
    model: EncoderScorer
    records: Sequence[Record]
    """The whole batch."""
    rng: np.random.Generator
    """The same in every process."""
    share: slice
    """This process's part of a list of terms."""

    def margins(self, texts: Sequence[str]) -> torch.Tensor:
        """s(x): the hate logit minus the other."""
        return self._margins(self.model.encoder.truncated(texts))

    def effects(self, contexts: Sequence[Context]) -> torch.Tensor:
        """For each context, s(x) − s(x with the phrase occluded)."""
        whole = self.model.encoder.truncated([context.text for context in contexts])
        occluded = [row.occluding([(c.start, c.end)]) for row, c in zip(whole, contexts, strict=True)]
        margins = self._margins(whole + occluded)
        return margins[: len(whole)] - margins[len(whole) :]

    def attention(self, texts: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor]:
        """The weights by layer, text, head, query and key; and which places are tokens, not padding."""
        ids, mask = self.model.encoder.pad(self.model.encoder.truncated(texts), self.model.device)
        output = self.model.network.transformer.base_model(input_ids=ids, attention_mask=mask, output_attentions=True)
        return torch.stack(output.attentions).float(), mask.bool()

    def _margins(self, rows: Sequence[Tokens]) -> torch.Tensor:
        model = self.model
        logits: torch.Tensor = model.network(*model.encoder.pad(rows, model.device))[:, model.columns[HATE]]
        return logits[:, 1] - logits[:, 0]
