"""Tuning only the word embeddings that the training rows use. The others would take most of the optimiser's time."""

from collections.abc import Iterable

import torch
from torch import nn


class UsedEmbeddings:
    def __init__(self, table: nn.Embedding, ids: Iterable[int]) -> None:
        table.sparse = True
        self._table = table.weight
        self._ids = torch.tensor(sorted(ids), device=self._table.device)
        self.parameter = nn.Parameter(self._table.detach()[self._ids])
        """What the optimiser updates."""

    def take_gradient(self) -> None:
        """Also reads the table's values, which a checkpoint may have replaced."""
        self.parameter.data, self.parameter.grad = self._table.detach()[self._ids], torch.zeros_like(self.parameter)
        if self._table.grad is not None:
            gradient = self._table.grad.coalesce()
            ids, values = gradient.indices()[0], gradient.values()
            used = torch.isin(ids, self._ids)
            self.parameter.grad.index_add_(0, torch.searchsorted(self._ids, ids[used]), values[used])
            self._table.grad = None

    def write_back(self) -> None:
        self._table.detach().index_copy_(0, self._ids, self.parameter.detach())
