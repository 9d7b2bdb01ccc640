"""What one step minimises: the cross-entropy of a batch, plus its penalties."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch

from ohae.corpora.records import Record
from ohae.corpora.tasks import BINARY
from ohae.explain.contexts import Context
from ohae.models.encoder import EncoderClassifier
from ohae.training.batching import Indices
from ohae.training.rows import Rows
from ohae.training.soc_penalty import Effects

Penalty = Callable[[Sequence[Record], Effects, np.random.Generator, slice], torch.Tensor]
"""Sees the whole batch, and returns the sum of this process's slice of its terms. Its `repr` holds its settings."""


def batch_losses(
    rows: Rows, batch: Indices, penalties: Sequence[Penalty], rng: np.random.Generator, share: slice
) -> torch.Tensor:
    """The cross-entropy and the penalty. Over all shares of a batch, they add up to the whole batch's."""
    model, own = rows.model, batch[share]
    zero = torch.zeros((), device=model.device)
    with torch.autocast(model.device.type, torch.bfloat16, enabled=has_fast_bf16(model.device)):
        model.network.train()
        loss = rows.cross_entropy(own) * (len(own) / len(batch)) if len(own) else zero
        # Without dropout, the two sides of an occlusion differ by the occlusion alone.
        model.network.eval()
        records, effects = [rows.records[index] for index in batch], partial(occlusion_effects, model)
        return torch.stack([loss, sum((penalty(records, effects, rng, share) for penalty in penalties), zero)])


def occlusion_effects(model: EncoderClassifier, contexts: Sequence[Context]) -> torch.Tensor:
    whole = model.encoder.truncated([context.text for context in contexts])
    occluded = [row.occluding([(c.start, c.end)]) for row, c in zip(whole, contexts, strict=True)]
    logits: torch.Tensor = model.network(*model.encoder.pad(whole + occluded, model.device))[:, model.columns[BINARY]]
    margins = logits[:, 1] - logits[:, 0]
    return margins[: len(whole)] - margins[len(whole) :]


def has_fast_bf16(device: torch.device) -> bool:
    """Emulated bf16 is slower than fp32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.cpu._is_avx512_bf16_supported()
