"""What one step minimises: the cross-entropy of a batch, plus its penalties."""

from collections.abc import Sequence

import numpy as np
import torch

from ohae.models.encoder.inference import mixed_precision
from ohae.training.batching import Indices
from ohae.training.dropout import CheapDropout
from ohae.training.mitigation import Penalised
from ohae.training.rows import Rows
from ohae.training.step import Step


def batch_losses(
    rows: Rows, batch: Indices, penalties: Sequence[Penalised], rng: np.random.Generator, share: slice
) -> torch.Tensor:
    """The cross-entropy and the penalty. Over all shares of a batch, they add up to the whole batch's."""
    model, own = rows.model, batch[share]
    zero = torch.zeros((), device=model.device)
    with mixed_precision(model.device):
        model.network.train()
        with CheapDropout():
            loss = rows.cross_entropy(own) / len(batch) if len(own) else zero
        # Without dropout, the two sides of an occlusion or a swap differ by that alone.
        model.network.eval()
        step = Step(model, [rows.records[index] for index in batch], rng, share)
        return torch.stack([loss, sum((method.penalty(step) for method in penalties), zero)])  # type: ignore[list-item]
