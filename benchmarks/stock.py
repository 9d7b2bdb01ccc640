"""Transformers as it comes: the peer of our training and scoring."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from transformers import AutoModelForSequenceClassification, AutoTokenizer, pipeline

from benchmarks.harness import seconds
from benchmarks.project import encoder_settings

_BATCH_SIZES = (4, 8, 16, 32, 64)
_TRIED_ON = 256


def stock_classifier(layers: int | None = None) -> tuple[Any, Any]:
    """The published checkpoint, cut to our depth and given a new head, with its tokenizer."""
    settings = encoder_settings()
    depth: dict[str, Any] = {"num_hidden_layers": kept} if (kept := layers or settings.layers) else {}
    model = AutoModelForSequenceClassification.from_pretrained(settings.name, revision=settings.revision, **depth)
    return model, AutoTokenizer.from_pretrained(settings.name, revision=settings.revision)


def best_pipeline(texts: Sequence[str], layers: int | None = None) -> tuple[Callable[[], object], int]:
    """Scoring `texts` at the batch size that is quickest on the first of them, and that size."""
    model, tokenizer = stock_classifier(layers)
    classify = partial(pipeline("text-classification", model=model, tokenizer=tokenizer), truncation=True)
    first = list(texts[:_TRIED_ON])
    classify(first[:8])
    best = min(_BATCH_SIZES, key=lambda size: seconds(partial(classify, first, batch_size=size)))
    return partial(classify, list(texts), batch_size=best), best
