"""Fitting the packaged kind of model, directly on labels.

The linear model and the network each have a loss of their own, since their mean is better than their sum would be. A
text's loss goes to its highest passage, as its score does.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from ohae.corpora.records import Record
from ohae.models.hashed.features import Indices
from ohae.models.hashed.network import LARGEST_ENTRY, UNIT, Layer, Singles
from ohae.models.passages.reading import Passages, Window, in_chunks, windows_of
from ohae.models.passages.scorer import DILATIONS, LENGTH_ADDED, PassageScorer, lineages, table_rows
from ohae.training.settings import PassageSettings
from ohae.training.targets import Targets

_WIDE_OUTPUTS = 4
_WARMUP_STEPS = 30
_FIRST_SQUARES = 0.3
"""Adagrad's first step would otherwise be as long for an n-gram that was seen once as for any other."""
_USUAL_IDF = 7
_LARGEST_VECTOR = LARGEST_ENTRY / UNIT


def fit_passages(records: Sequence[Record], outputs: Sequence[str], settings: PassageSettings) -> PassageScorer:
    torch.manual_seed(settings.seed)
    rng = np.random.default_rng(settings.seed)
    windows = [windows_of(record.text)[0] for record in records]
    targets = Targets.of(records, outputs, settings.people)
    model = _Model(outputs, settings, _informativeness(windows, targets, settings.wide_rows), rng)
    offsets = nn.Parameter(torch.zeros(2, len(settings.people) + 1, len(outputs)))
    groups = [
        {"params": model.layers.parameters(), "lr": settings.layers_rate, "weight_decay": 0.1},
        {"params": [model.biases, offsets], "lr": 0.02, "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    count = -(-len(records) // settings.batch_size)
    batches = [batch for _ in range(settings.epochs) for batch in np.array_split(rng.permutation(len(records)), count)]
    schedule = [min(1, (step + 1) / _WARMUP_STEPS) * (1 - step / len(batches)) for step in range(len(batches) + 1)]
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimiser, schedule.__getitem__)

    for step, batch in enumerate(tqdm(batches, "training", unit="batch", mininterval=10)):
        margins = model(Passages.of([windows[row] for row in batch]))
        # Each corpus's people draw their lines in a place of their own, which the saved model forgets.
        corpora = torch.from_numpy(targets.corpora[batch])
        shifted = margins + offsets[:, corpora] * (corpora > 0)[:, None]
        both = torch.stack([margins, shifted], dim=2) + torch.from_numpy(targets.margins[batch])[:, None]
        wanted, weights = (torch.from_numpy(each[batch]).expand_as(both) for each in (targets.values, targets.weights))
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(both, wanted, weights, reduction="sum").backward()
        optimiser.step()
        scheduler.step()
        for table in model.tables:
            table.step(schedule[step])
    return model.rounded()


def _informativeness(windows: Sequence[Window], targets: Targets, rows: int) -> Singles:
    """For each n-gram and wide output, its rarity times its naive Bayes log-ratio (Wang and Manning, 2012)."""
    positive = (targets.values * targets.weights).sum(axis=1)[:, :_WIDE_OUTPUTS]
    columns = np.column_stack(
        [np.ones(len(windows)), positive, targets.weights.sum(axis=1)[:, :_WIDE_OUTPUTS] - positive]
    )
    counts, done = np.zeros((rows, columns.shape[1]), np.float32), 0
    for passages in in_chunks(windows, 500_000):
        starts = passages.features.starts[passages.members[0, passages.first_passages]]
        present = _bags(passages.features.rows(rows), starts, rows)
        present.sum_duplicates()
        counts += present.sign().T @ columns[done : (done := done + len(starts))].astype(np.float32)
    texts, (with_output, without) = counts[:, :1], np.split(1 + counts[:, 1:], 2, axis=1)
    ratio = np.log(with_output / with_output.sum(axis=0)) - np.log(without / without.sum(axis=0))
    scales: Singles = (1 + np.log(len(windows) / (1 + texts))) / _USUAL_IDF * np.abs(ratio) * (texts > 1)
    return scales


def _bags(rows: Indices, starts: Indices, width: int, values: Singles | None = None) -> csr_matrix:
    """A row for each run of positions, which counts its n-grams. `rows` is by template and position."""
    values = np.ones(rows.size, np.float32) if values is None else values
    return csr_matrix((values, rows.T.ravel(), np.append(starts * len(rows), rows.size)), (len(starts), width))


@dataclass
class _Table:
    """Rows of weights that are summed over n-grams and follow Adagrad, at a cost that only the rows in use decide.

    PyTorch's sparse gradients sort every n-gram of a batch, which takes longer than the rest of a step.
    """

    weights: Singles
    rate: float
    dropout: float
    rng: np.random.Generator
    scales: Singles | None = None
    is_vectors: bool = False
    """A vector's entries share one step size, and stay within what a byte can hold."""

    def __post_init__(self) -> None:
        shape = (len(self.weights), 1) if self.is_vectors else self.weights.shape
        self._squares = np.full(shape, _FIRST_SQUARES, np.float32)
        self._places = np.zeros(len(self.weights), np.int64)

    def summed(self, rows: Indices, starts: Indices) -> Tensor:
        flat, places = rows.ravel(), np.arange(rows.size)
        self._places[flat] = places
        self._used = flat[self._places[flat] == places]
        self._places[self._used] = places[: len(self._used)]
        kept = (self.rng.random(rows.size, np.float32) >= self.dropout).astype(np.float32) / np.float32(
            1 - self.dropout
        )
        self._bags = _bags(self._places[rows], starts, len(self._used), kept)
        self._values = self.weights.take(self._used, axis=0)
        self._sums = torch.from_numpy(self._bags @ self._values).requires_grad_()
        return self._sums

    def step(self, share: float) -> None:
        assert self._sums.grad is not None
        gradient = self._bags.T @ self._sums.grad.numpy()
        squares = (
            np.einsum("ij,ij->i", gradient, gradient)[:, None] / gradient.shape[1] if self.is_vectors else gradient**2
        )
        self._squares[self._used] = squares = squares + self._squares.take(self._used, axis=0)
        gradient *= np.float32(share * self.rate) / np.sqrt(squares)
        if self.scales is not None:
            gradient *= self.scales.take(self._used, axis=0)
        self._values -= gradient
        if self.is_vectors:
            self._values.clip(-_LARGEST_VECTOR, _LARGEST_VECTOR, out=self._values)
        self.weights[self._used] = self._values


class _Model(nn.Module):
    """`PassageScorer` in real numbers."""

    def __init__(self, outputs: Sequence[str], settings: PassageSettings, scales: Singles, rng: np.random.Generator):
        super().__init__()
        self.outputs, self.settings, self.lineages = tuple(outputs), settings, torch.from_numpy(lineages(outputs))
        rest, rate, dropout = len(outputs) - scales.shape[1], settings.linear_rate, settings.dropout
        vectors = rng.standard_normal((settings.rows, settings.dimension), np.float32) / 100
        self.tables = (
            _Table(np.zeros_like(scales), rate, dropout * 2 / 3, rng, scales),
            _Table(np.zeros((settings.rows, rest), np.float32), 2 * rate, 0, rng),
            _Table(np.asarray(vectors, np.float32), settings.vectors_rate, dropout, rng, is_vectors=True),
        )
        width = settings.channels
        sizes = [(3 * settings.dimension, width), (3 * width, width), (width, width), (width, len(outputs))]
        self.layers = nn.ModuleList(nn.Linear(*size) for size in sizes)
        self.biases = nn.Parameter(torch.full([len(outputs)], -2.0))

    def forward(self, passages: Passages) -> Tensor:
        """Log-odds by part (the linear model, the network), window and output."""
        features, members, dropout = passages.features, passages.members, self.settings.dropout
        wide, narrow, vectors = self.tables
        rows = table_rows(features, len(narrow.weights))
        sums = [wide.summed(features.rows(len(wide.weights)), features.starts), narrow.summed(rows, features.starts)]
        lengths = _taken(torch.from_numpy(features.lengths)[:, None], members).sum(dim=0)
        linear = _taken(torch.cat(sums, dim=1), members).sum(dim=0) / (lengths + LENGTH_ADDED).sqrt() + self.biases

        *convolutions, hidden, last = self.layers
        states = _dropped(vectors.summed(rows, passages.word_starts), dropout / 2)
        for depth, (layer, dilation) in enumerate(zip(convolutions, DILATIONS, strict=True)):
            changes = layer(_taken(states, passages.neighbours(dilation)).flatten(1)).relu()
            states = states + changes if depth else changes
        pooled = _taken(_highest(states, passages.first_words), members).amax(dim=0)
        network = last(hidden(_dropped(pooled, dropout)).relu()) + self.biases.detach()

        given_parent = functional.pad(functional.logsigmoid(torch.stack([linear, network], dim=1)), (0, 1))
        logs = _highest(given_parent[..., self.lineages].sum(dim=2).flatten(1), passages.first_passages).clamp(
            max=-1e-6
        )
        margins: torch.Tensor = (logs - (-logs.expm1()).log()).unflatten(1, (2, -1))
        return margins.transpose(0, 1)

    def rounded(self) -> PassageScorer:
        wide, narrow, vectors = (table.weights for table in self.tables)
        scales = [np.maximum(np.abs(each).max(axis=0), 1e-6) / LARGEST_ENTRY for each in (wide, narrow)]
        biases = self.biases.detach().numpy()
        state = {name: value.numpy() for name, value in self.layers.state_dict().items()}
        layers = [
            Layer.rounded(state[f"{at}.weight"].T, state[f"{at}.bias"] + (biases if at == len(self.layers) - 1 else 0))
            for at in range(len(self.layers))
        ]
        table = _as_bytes(np.column_stack([vectors * UNIT, narrow / scales[1]]))
        return PassageScorer(
            self.outputs, _as_bytes(wide / scales[0]), table, np.concatenate(scales), biases, tuple(layers)
        )


def _as_bytes(values: Singles) -> NDArray[np.int8]:
    rounded: NDArray[np.int8] = np.rint(values).astype(np.int8)
    return rounded


def _dropped(values: Tensor, share: float) -> Tensor:
    # PyTorch's own dropout draws its mask several times more slowly on a CPU.
    return values * (torch.rand_like(values) >= share) / (1 - share)


def _taken(rows: Tensor, places: Indices) -> Tensor:
    """The place after the last stands for zeros."""
    taken: Tensor = functional.pad(rows, (0, 0, 0, 1)).index_select(0, torch.from_numpy(places.ravel()))
    return taken.view(*places.shape, -1)


def _highest(rows: Tensor, starts: Indices) -> Tensor:
    """Of each run of rows."""
    runs = torch.from_numpy(np.arange(len(starts)).repeat(np.diff(starts, append=len(rows))))
    empty = rows.new_zeros(len(starts), rows.shape[1])
    return empty.scatter_reduce(0, runs[:, None].expand_as(rows), rows, "amax", include_self=False)
