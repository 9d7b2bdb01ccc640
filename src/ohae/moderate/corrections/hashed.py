"""Teaching a hashed model a user's labels while leaving its other answers alone.

The network stays as it is. A logistic regression on the same n-grams learns what to add to one output's margin, with
a pull towards adding nothing. The pull is strongest on n-grams that were common in the model's own training texts, so
the change lands on what is particular to the labelled ones. That takes the place of replaying the old corpus.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ohae.models.hashed.scorer import CORRECTION_UNIT, RARITY_UNIT, HashedScorer, in_chunks
from ohae.models.levels import OutputSettings
from ohae.models.protocol import Floats

_REACH = 100.0
"""The most that a row may move its own log-odds. It moves them by this times its remaining error."""
_COMMON_PER_ROW = 1e-5
"""With n labelled rows, an n-gram counts as common if it is in more than n times this share of texts."""
_POWER = 1.0
_PASSES = 12
_SUREST = 1e-4
"""A threshold of 0 or 1 has no log-odds."""


@dataclass
class _Row:
    buckets: NDArray[np.int32]
    values: NDArray[np.float32]
    """Of its n-grams, negated for a harmless text."""
    lead: float
    """How far it starts on the right side, in log-odds."""
    moved: float = 0.0
    """How far it has moved itself."""


def corrected(
    model: HashedScorer,
    task: str,
    texts: Sequence[str],
    labels: Sequence[bool],
    margins: Floats,
    output: OutputSettings,
) -> HashedScorer:
    """`model` with its corrections for `task` moved towards `labels`.

    `margins` are the texts' raw margins now, from `model` or from a sum of which it is a part. `output` has the
    calibration and the threshold that they will meet.
    """
    rows = _rows(model, task, texts, labels, margins, output)
    share = 2.0 ** (model.rarity / -RARITY_UNIT)
    freedom = (share + _COMMON_PER_ROW * len(texts)) ** -_POWER
    added = np.rint(_fitted(rows, freedom) / output.slope * CORRECTION_UNIT) + model.corrections.get(task, 0)
    return replace(model, corrections={**model.corrections, task: added.astype(np.int32)})


def _rows(
    model: HashedScorer,
    task: str,
    texts: Sequence[str],
    labels: Sequence[bool],
    margins: Floats,
    output: OutputSettings,
) -> list[_Row]:
    """Every window of a harmless text, and the worst window of any other."""
    threshold = min(max(output.threshold, _SUREST), 1 - _SUREST)
    at_threshold = math.log(threshold / (1 - threshold))
    windows = [model.reading.windows(text) for text in texts]
    own = model.window_margins(window for its in windows for window in its)[:, model.outputs.index(task)]
    by_text = np.split(own, np.cumsum([len(its) for its in windows[:-1]], dtype=int))
    chosen: list[tuple[str, int, float]] = []
    for its, values, label, margin in zip(windows, by_text, labels, margins, strict=True):
        odds = output.calibrated(values - values.max() + margin)
        # A row must get past both even odds and the threshold.
        if label:
            chosen.append((its[odds.argmax()], 1, odds.max() - max(at_threshold, 0)))
        else:
            chosen += [(window, -1, min(at_threshold, 0) - each) for window, each in zip(its, odds, strict=True)]
    hashed = (
        buckets
        for features in in_chunks(window for window, _, _ in chosen)
        for buckets in np.split(features.buckets(len(model.rarity)).astype(np.int32), features.starts[1:], axis=1)
    )
    rows = []
    for buckets, (_, sign, lead) in zip(hashed, chosen, strict=True):
        distinct, counts = np.unique(buckets, return_counts=True)
        rows.append(_Row(distinct, (counts * sign / math.sqrt(buckets.shape[1])).astype(np.float32), float(lead)))
    return rows


def _fitted(rows: list[_Row], freedom: Floats) -> Floats:
    """Dual coordinate descent (Yu, Huang and Lin, 2011), which needs no learning rate."""
    weights, rng = np.zeros(len(freedom)), np.random.default_rng(0)
    for _ in tqdm(range(_PASSES), "learning", unit="pass", delay=1, leave=False):
        for index in rng.permutation(len(rows)):
            row = rows[index]
            buckets, values = row.buckets.astype(np.intp), row.values.astype(np.float64)
            direction = freedom[buckets] * values
            moved = _balance(row.lead + float(weights[buckets] @ values) - row.moved)
            weights[buckets] += direction * ((moved - row.moved) / (direction @ values))
            row.moved = moved
    return weights


def _balance(lead: float) -> float:
    """The move that equals `_REACH` times the error that is left after it, by bisection."""
    low, high = 0.0, _REACH
    for _ in range(16):
        middle = (low + high) / 2
        error = (1 - math.tanh((lead + middle) / 2)) / 2
        low, high = (middle, high) if middle < _REACH * error else (low, middle)
    return low
