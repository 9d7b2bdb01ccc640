"""Scoring a BERT-like encoder in bf16 on a CPU, with the texts' tokens laid end to end.

With no padding, no product is wasted, and nothing that is computed for a text has a shape that depends on the others.
That matters in bf16, where a last digit that differs is rounded up into a visible change of score.
"""

from collections.abc import Sequence
from copy import deepcopy
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch.nn.functional import scaled_dot_product_attention

from ohae.models.encoder.network import Network, pool
from ohae.models.encoder.tokens import TextEncoder, Tokens
from ohae.models.protocol import Floats

FAMILIES = ("bert", "electra", "roberta", "xlm-roberta")
"""Their layers have the same parts."""
_TOKENS_AT_ONCE = 512
# The kernels are compiled for each number of rows that they meet.
_ROWS_STEP = 32


class PackedEncoder:
    def __init__(self, network: Network, encoder: TextEncoder) -> None:
        base: Any = network.transformer.base_model
        self._embeddings, self._layers = base.embeddings, deepcopy(base.encoder.layer).to(torch.bfloat16)
        self._widened = getattr(base, "embeddings_project", torch.nn.Identity())
        self._heads: int = base.config.num_attention_heads
        self._encoder, self._pooling = encoder, network.architecture.pooling

    def features(self, rows: Sequence[Tokens]) -> Floats:
        """As `Network.features`, for one or more rows."""
        order = sorted(range(len(rows)), key=lambda index: len(rows[index].ids))
        parts = np.cumsum([len(rows[index].ids) for index in order]) // _TOKENS_AT_ONCE
        batches = np.split(order, np.flatnonzero(np.diff(parts)) + 1)
        with torch.inference_mode(), torch.autocast("cpu", enabled=False):
            pooled = torch.cat([self._pooled([rows[index] for index in batch]) for batch in batches])
        features: Floats = pooled.double().numpy()[np.argsort(order)]
        return features

    def _pooled(self, shortest_first: Sequence[Tokens]) -> torch.Tensor:
        cpu = torch.device("cpu")
        groups = [self._encoder.pad(list(same), cpu) for _, same in groupby(shortest_first, lambda row: len(row.ids))]
        masks = [mask.bool() for _, mask in groups]
        embedded = torch.cat([self._widened(self._embeddings(input_ids=ids)).flatten(0, 1) for ids, _ in groups])
        filler = embedded.new_zeros(-len(embedded) % _ROWS_STEP, embedded.shape[1]).bfloat16()
        hidden, sizes = torch.cat([embedded.bfloat16(), filler]), [*(mask.numel() for mask in masks), len(filler)]
        for layer in self._layers:
            own = layer.attention.self
            *projected, _ = zip(*(part(hidden).split(sizes) for part in (own.query, own.key, own.value)), strict=True)
            attended = [self._attended(each, mask) for each, mask in zip(projected, masks, strict=True)]
            hidden = layer.attention.output(torch.cat([*attended, filler]), hidden)
            hidden = layer.output(layer.intermediate(hidden), hidden)
        *by_group, _ = hidden.float().split(sizes)
        states = [each.view(*mask.shape, -1) for each, mask in zip(by_group, masks, strict=True)]
        return torch.cat([pool(each, mask, self._pooling) for each, mask in zip(states, masks, strict=True)])

    def _attended(self, projected: Sequence[torch.Tensor], mask: torch.Tensor) -> torch.Tensor:
        query, key, value = (each.view(*mask.shape, self._heads, -1).transpose(1, 2) for each in projected)
        attended = scaled_dot_product_attention(query, key, value, attn_mask=mask[:, None, None])
        return attended.transpose(1, 2).reshape(projected[0].shape)
