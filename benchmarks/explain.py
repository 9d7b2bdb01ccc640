"""Our explanations against SOC as Kennedy et al.'s code runs it, on the trained baseline and valid comments.

That code takes one span at a time: a batch of its contexts and a batch with the span padded out, each 128 tokens wide.
It keeps nothing, so a phrase is scored again on every level. To get the same values the peer needs our tokens and our
contexts, and it gets them for free, while our time includes finding and drawing them.
"""

from collections.abc import Sequence
from dataclasses import astuple
from functools import partial

import numpy as np
import torch

from benchmarks.harness import Result, race
from benchmarks.project import comments, made
from ohae.explain.contexts import Context, DrawSettings
from ohae.explain.hierarchy import Phrase, agglomerate, explain
from ohae.explain.soc import Occluder, SpanScorer, context_source
from ohae.explain.units import find_tokens
from ohae.models.detector import Detector, open_detector
from ohae.models.encoder import EncoderClassifier
from ohae.models.loading import load_classifier
from ohae.text.normalise import Span

SETTINGS = DrawSettings(neighbours=10, samples=10, seed=0)
WIDTH, TOLERANCE = 128, 1e-4

Contexts = dict[Span, list[Context]]


def benchmark() -> Result:
    folder = made("models/baseline/0")
    detector, model = open_detector(folder), load_classifier(folder)
    assert isinstance(model, EncoderClassifier)
    text = _median_comment(model)
    tokens, contexts = _tokens_and_contexts(detector, text)
    one_at_a_time = partial(padded_importances, model, contexts)

    results: list[list[list[Phrase]]] = []
    result = race(
        lambda: results.append(explain(detector, text, **SETTINGS.model_dump()).levels),
        lambda: results.append(agglomerate(tokens, (0, len(text)), one_at_a_time)),
        60,
        "explanations",
        rounds=1,
    )
    ours, peers = (np.array([astuple(phrase) for level in levels for phrase in level]) for levels in results)
    if ours.shape != peers.shape or not np.allclose(ours, peers, rtol=0, atol=TOLERANCE):
        raise RuntimeError("the two explanations differ")
    return result | {"unit": "explanations per minute", "tokens": len(tokens), "spans": len(contexts)}


def padded_importances(model: EncoderClassifier, contexts: Contexts, spans: Sequence[Span]) -> list[float]:
    return [_padded_importance(model, contexts[span]) for span in spans]


def _padded_importance(model: EncoderClassifier, contexts: Sequence[Context]) -> float:
    pad = model.encoder.tokenizer.pad_token_id
    ids = torch.full((len(contexts), WIDTH), pad)
    present, kept = torch.zeros_like(ids), torch.zeros_like(ids)
    for row, (context, tokens) in enumerate(
        zip(contexts, model.encoder.truncated([context.text for context in contexts]), strict=True)
    ):
        length = len(tokens.ids)
        ids[row, :length], present[row, :length] = torch.tensor(tokens.ids), 1
        kept[row, :length] = torch.tensor(tokens.occluding([(context.start, context.end)]).visible)
    ids, present, kept = (tensor.to(model.device) for tensor in (ids, present, kept))
    with torch.inference_mode():
        fall = model.network(ids, present) - model.network(ids.masked_fill(kept == 0, pad), kept)
    return float((fall[:, 1] - fall[:, 0]).mean())


def _median_comment(model: EncoderClassifier) -> str:
    """By length in tokens, since the shorter the text, the more of the peer's work is padding."""
    texts = [record.text for record in comments("valid")]
    lengths = [len(tokens.ids) for tokens in model.encoder.truncated(texts)]
    return sorted(zip(lengths, texts, strict=True))[len(texts) // 2][1]


def _tokens_and_contexts(detector: Detector, text: str) -> tuple[list[Span], Contexts]:
    """What `explain` finds and draws for this text. The run also warms the model up."""
    occluder, source = Occluder(detector.margins), context_source(detector.sampler, SETTINGS)
    contexts: Contexts = {}

    def recorded(phrases: Sequence[Context]) -> list[list[Context]]:
        drawn = source(phrases)
        contexts.update(zip([(phrase.start, phrase.end) for phrase in phrases], drawn, strict=True))
        return drawn

    tokens = find_tokens(occluder, text)
    agglomerate(tokens, (0, len(text)), SpanScorer(occluder, text, recorded))
    return tokens, contexts
