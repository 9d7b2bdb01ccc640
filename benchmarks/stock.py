"""Transformers as it comes, at its best settings: the peer of our training and scoring."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, pipeline

from benchmarks.harness import seconds
from benchmarks.machine import on_gpu
from benchmarks.project import comments
from ohae.models.encoder.inference import best_device, has_fast_bf16
from ohae.models.settings import EncoderSettings
from ohae.pipeline import params

PACKAGED_PEER_LAYERS = 6
TRIED_ON, _BATCH_SIZES = (768, (64, 128, 256, 768)) if on_gpu() else (128, (16, 32, 64))


def encoder_settings() -> EncoderSettings:
    return params.ENCODERS.entry(params.TRAIN.read().encoder)


def stock_model(auto: Any, layers: int | None = None, **options: Any) -> Any:
    """The published checkpoint, cut to `layers` or else to the baseline's depth."""
    settings = encoder_settings()
    depth = {"num_hidden_layers": kept} if (kept := layers or settings.layers) else {}
    return auto.from_pretrained(settings.name, revision=settings.revision, **depth, **options)


@cache
def stock_tokenizer() -> Any:
    settings = encoder_settings()
    return AutoTokenizer.from_pretrained(settings.name, revision=settings.revision)


def stock_classifier(layers: int | None = None, **options: Any) -> tuple[Any, Any]:
    """With a new head, so it is untrained."""
    return stock_model(AutoModelForSequenceClassification, layers, **options), stock_tokenizer()


@dataclass(frozen=True)
class Batched:
    """Scores texts in order of length, and gives the results in the order of the texts."""

    classify: Callable[..., Any]
    batch_size: int

    def __call__(self, texts: list[str]) -> list[Any]:
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        results = self.classify([texts[index] for index in order], batch_size=self.batch_size)
        return [result for _, result in sorted(zip(order, results, strict=True))]


def at_best_batch_size(*classifiers: Callable[..., Any]) -> Batched:
    """The first at its quickest size, or another at that size if it is quicker."""
    # Texts of middling length, whose batches are as even as those of a long sorted list.
    texts = sorted((record.text for record in comments("valid")), key=len)
    tried = texts[max(0, len(texts) - TRIED_ON) // 2 :][:TRIED_ON]
    for classify in classifiers:
        classify(tried[:8], batch_size=8)
    taken = cache(lambda peer: seconds(partial(peer, tried)))
    first = min((Batched(classifiers[0], size) for size in _BATCH_SIZES), key=taken)
    return min([first, *(Batched(other, first.batch_size) for other in classifiers[1:])], key=taken)


@cache
def best_pipelines(layers: int | None) -> dict[str, Batched]:
    """By precision, each with its quickest batch size and attention. bf16 is there if the processor has it."""
    precisions = {"fp32": torch.float32} | ({"bf16": torch.bfloat16} if has_fast_bf16(best_device()) else {})

    def classifier(dtype: torch.dtype, attention: str) -> Any:
        model, tokenizer = stock_classifier(layers, dtype=dtype, attn_implementation=attention)
        return pipeline("text-classification", model=model, tokenizer=tokenizer, truncation=True)

    return {
        name: at_best_batch_size(classifier(dtype, "sdpa"), classifier(dtype, "eager"))
        for name, dtype in precisions.items()
    }
