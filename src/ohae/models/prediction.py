"""Scores and labels for any number of texts, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar

from ohae.corpora.outputs import task_of, tasks_of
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
    """What a model says about one text. Two are equal when their `text`, `score` and `label` are.

    Attributes:
        text: The text as given.
        score: From 0 to 1, for `hate` or for the output that `task` chose. None for an empty text.
        label: `hate` or `not_hate`; for another output, such as `toxic`, `toxic` or `not_toxic`. None for an
            empty text.
        scores: Every output's score, by name. Empty for an empty text.
        flags: The outputs whose scores are at or over their thresholds.

    Example:
        >>> import ohae
        >>> ohae.load(lambda texts: [0.9] * len(texts)).predict(["바보"])[0]
        Prediction(text='바보', score=0.9, label='hate', scores={'hate': 0.9}, flags=['hate'])
    """

    text: str
    score: float | None
    label: str | None
    scores: dict[str, float] = field(default_factory=dict, compare=False, kw_only=True)
    flags: list[str] = field(default_factory=list, compare=False, kw_only=True)


def predict(detector: Detector, texts: Sequence[str], threshold: float | None = None) -> list[Prediction]:
    """`threshold` replaces that of the detector's chosen output. The other outputs keep their own."""
    threshold = detector.threshold if threshold is None else threshold
    if isinstance(threshold, str) or not 0 <= threshold <= 1:
        raise OhaeError(f"threshold must be from 0 to 1, not {threshold!r}")
    if wrong := [text for text in texts if not isinstance(text, str)]:
        raise OhaeError(f'every text must be a string, but one is {wrong[0]!r}: give a missing text as ""')
    filled = [text for text in dict.fromkeys(texts) if normalise(text).strip()]
    by_output = {output: scores.tolist() for output, scores in detector.all_scores(filled).items()}
    by_text = dict(zip(filled, zip(*by_output.values(), strict=True), strict=True))
    thresholds = detector.thresholds | {detector.output: threshold}
    unflagged, flagged = tasks_of([detector.output])[task_of(detector.output)]

    def prediction(text: str) -> Prediction:
        if text not in by_text:
            return Prediction(text, None, None)
        scores = dict(zip(by_output, by_text[text], strict=True))
        flags = [output for output, score in scores.items() if score >= thresholds[output]]
        label = flagged if detector.output in flags else unflagged
        return Prediction(text, scores[detector.output], label, scores=scores, flags=flags)

    return [prediction(text) for text in texts]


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
