"""Running a network over many texts: choosing the device, batching by length, and scoring long texts."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from scipy.special import log_softmax

from ohae.models.protocol import Floats, Occlusions
from ohae.models.tokens import TextEncoder, Tokens

Forward = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
_TOKENS_PER_BATCH = 2048


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def run_by_length(forward: Forward, encoder: TextEncoder, rows: Sequence[Tokens], device: torch.device) -> Floats:
    """`forward` on each of one or more rows, in their order, with little padding."""
    order = sorted(range(len(rows)), key=lambda index: len(rows[index].ids))
    with torch.inference_mode():
        outputs = [forward(*encoder.pad(batch, device)).cpu() for batch in _batches([rows[i] for i in order])]
    results: Floats = torch.cat(outputs).double().numpy()[np.argsort(order)]
    return results


def _batches(shortest_first: Sequence[Tokens]) -> Iterator[list[Tokens]]:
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
    harmless = log_softmax(logits, axis=1)[:, 0]
    ends = np.cumsum(counts)
    return logits[[end - n + harmless[end - n : end].argmin() for n, end in zip(counts, ends, strict=True)]]
