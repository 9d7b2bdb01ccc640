"""Scoring texts of any length in batches of windows. It needs no PyTorch."""

from collections.abc import Iterator, Sequence

import numpy as np

from ohae.models.protocol import Floats, Occlusions
from ohae.models.tokens import TextEncoder, Tokens

_TOKENS_PER_BATCH = 2048


def length_batches(shortest_first: Sequence[Tokens]) -> Iterator[list[Tokens]]:
    batch: list[Tokens] = []
    for row in shortest_first:
        if batch and (len(batch) + 1) * len(row.ids) > _TOKENS_PER_BATCH:
            yield batch
            batch = []
        batch.append(row)
    yield batch


def occluded_windows(
    encoder: TextEncoder, texts: Sequence[str], occluded: Occlusions | None
) -> tuple[list[Tokens], list[int]]:
    """Every window of every text, and how many each text has."""
    by_text = encoder.windows(texts)
    hidden = [()] * len(texts) if occluded is None else occluded
    rows = [window.occluding(spans) for windows, spans in zip(by_text, hidden, strict=True) for window in windows]
    return rows, [len(windows) for windows in by_text]


def worst_windows(logits: Floats, counts: Sequence[int]) -> Floats:
    """For each text, the logits of its least harmless window, so that hate anywhere in it counts."""
    harmless = logits[:, 0] - np.logaddexp.reduce(logits, axis=1)
    texts = np.repeat(np.arange(len(counts)), counts)
    worst: Floats = logits[np.lexsort((harmless, texts))[np.cumsum(counts) - counts]]
    return worst
