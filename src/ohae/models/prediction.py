"""Scores and labels for any number of texts, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from ohae.corpora.tasks import HATE, NOT_HATE
from ohae.errors import OhaeError
from ohae.models.detector import Detector, open_detector
from ohae.text.normalise import normalise

T = TypeVar("T")

# Enough rows to sort into batches of one length, and few enough characters to bound memory on long texts.
_BATCH_ROWS = 1024
_BATCH_CHARACTERS = 100_000

open_once = lru_cache(maxsize=1)(open_detector)
"""For a process that is handed batch after batch."""


@dataclass(frozen=True)
class Prediction:
    text: str
    score: float | None
    """From 0 to 1. None for an empty text."""
    label: str | None
    """`hate` or `not_hate`. None for an empty text."""


def predict(detector: Detector, texts: Sequence[str], threshold: float | None = None) -> list[Prediction]:
    threshold = detector.threshold if threshold is None else threshold
    if not 0 <= threshold <= 1:
        raise OhaeError(f"threshold must be from 0 to 1, not {threshold}")
    if wrong := [text for text in texts if not isinstance(text, str)]:
        raise OhaeError(f'every text must be a string, but one is {wrong[0]!r}: give a missing text as ""')
    filled = [text for text in dict.fromkeys(texts) if normalise(text).strip()]
    scored = {
        text: Prediction(text, score, HATE if score >= threshold else NOT_HATE)
        for text, score in zip(filled, detector.scores(filled).tolist(), strict=True)
    }
    return [scored.get(text, Prediction(text, None, None)) for text in texts]


def in_batches(rows: Iterable[T], characters: Callable[[T], int]) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += characters(row)
        if len(batch) == _BATCH_ROWS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
