"""The hashed model's network in PyTorch, for training."""

from collections.abc import Mapping

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from ohae.models.hashed.features import Features
from ohae.models.hashed.network import LARGEST_ACTIVATION, LARGEST_ENTRY, LINEAR_GAIN, UNIT, Layer, Network
from ohae.models.hashed.shape import Shape

_CEILING = LARGEST_ACTIVATION / UNIT


class StudentNetwork(nn.Module):
    """The table is no parameter: a step reads and changes only the rows that its batch uses."""

    def __init__(self, shape: Shape, outputs: int, dropout: float = 0, given: Mapping[int, int] | None = None) -> None:
        """`given` is `Reading.given`, by the outputs' columns."""
        super().__init__()
        self.shape, self._given = shape, given or {}
        # A row that training never reaches must say nothing.
        self.table = torch.zeros(shape.rows, shape.dimension + outputs)
        self.dropout = nn.Dropout(dropout)
        widths = [shape.dimension, *(shape.channels for _ in shape.dilations)]
        sizes = [*((3 * width, shape.channels) for width in widths[:-1]), (2 * widths[-1], shape.hidden)]
        self.layers = [nn.Linear(*size) for size in [*sizes, (shape.hidden, outputs)]] if shape.dimension else []
        self._registered = nn.ModuleList(self.layers)
        self.biases = nn.Parameter(torch.zeros(outputs))

    def summed(self, rows: NDArray[np.int64], factors: Tensor | None = None) -> Tensor:
        """Each position's rows, added up. `rows` and `factors` are by position and template."""
        return embedding_bag(torch.from_numpy(rows), self.table, mode="sum", per_sample_weights=factors)

    def forward(self, summed: Tensor, features: Features) -> Tensor:
        positions, starts = torch.arange(len(summed)), torch.from_numpy(features.starts)

        def pooled(values: Tensor, mode: str) -> Tensor:
            return embedding_bag(positions, values.contiguous(), starts, mode=mode)

        states, linear = summed.split([self.shape.dimension, len(self.biases)], dim=1)
        gains = LINEAR_GAIN / torch.from_numpy(features.lengths)[:, None].sqrt()
        margins = pooled(linear, "sum") * gains + self.biases
        if not self.layers:
            return margins
        *convolutions, hidden, last = self.layers
        for depth, (layer, dilation) in enumerate(zip(convolutions, self.shape.dilations, strict=True)):
            seen = states.index_select(0, torch.from_numpy(features.neighbours(dilation).ravel()))
            found = layer(seen.view(len(states), -1)).relu_()
            states = nn.functional.hardtanh(found + states if depth else found, -_CEILING, _CEILING)
        both = self.dropout(torch.cat([pooled(states, "max"), pooled(states, "mean")], dim=1))
        margins += last(hidden(both).clamp(0, _CEILING))
        return margins

    def unconditional(self, margins: Tensor) -> Tensor:
        """As `Reading.unconditional`."""
        columns = list(margins.unbind(dim=1))
        for output, condition in self._given.items():
            one, other = -columns[output], -columns[condition]
            columns[output] = -torch.stack([one, other, one + other]).logsumexp(dim=0)
        return torch.stack(columns, dim=1)

    @torch.no_grad()
    def rounded(self) -> Network:
        table = (self.table * UNIT).round().clamp(-LARGEST_ENTRY, LARGEST_ENTRY).to(torch.int8).numpy()
        parts = [(layer.weight.T, layer.bias) for layer in self.layers]
        weights, biases = parts.pop() if parts else (torch.zeros(0, len(self.biases)), 0)
        every = [*parts, (weights, biases + self.biases)]
        return Network(
            self.shape, table, tuple(Layer.rounded(w.detach().numpy(), b.detach().numpy()) for w, b in every)
        )


class RowAdagrad:
    """Adagrad for the table, with one sum of squares for each row's vector and one for its linear weights."""

    def __init__(self, network: StudentNetwork, vector_rate: float, linear_rate: float, damping: float) -> None:
        self._table, self._rates = network.table, torch.tensor([vector_rate, linear_rate])
        is_linear = torch.arange(self._table.shape[1]) >= network.shape.dimension
        self._parts = torch.stack([~is_linear, is_linear]).float()
        self._squares = torch.full((len(self._table), 2), float(damping))
        # A step's size is then that of each entry, whatever the row's width.
        self._rates *= self._parts.sum(dim=1).sqrt()

    def step(self, rows: NDArray[np.int64], kept: NDArray[np.bool_], gradients: Tensor, share: float) -> None:
        """`rows` and `kept` are by position and template, and `gradients` by position. `share` scales the rates."""
        # One sort of both in a single integer is several times quicker than an argsort.
        pairs = np.sort((rows << 32 | np.arange(len(rows))[:, None])[kept])
        if not len(pairs):
            return
        in_order = pairs >> 32
        firsts = np.flatnonzero(np.diff(in_order, prepend=-1))
        used = torch.from_numpy(in_order[firsts])
        by_row = embedding_bag(torch.from_numpy(pairs & 0xFFFFFFFF), gradients, torch.from_numpy(firsts), mode="sum")
        squares = self._squares.index_select(0, used).addmm_(by_row.square(), self._parts.T)
        self._squares.index_copy_(0, used, squares)
        sizes = (squares.rsqrt() * (share * self._rates)) @ self._parts
        moved = self._table.index_select(0, used).addcmul_(by_row, sizes, value=-1)
        self._table.numpy()[used.numpy()] = moved.clamp_(-LARGEST_ENTRY / UNIT, LARGEST_ENTRY / UNIT).numpy()
