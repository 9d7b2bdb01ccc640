"""Our explanations against SOC as Kennedy et al.'s code runs it, and our plain occlusion against Captum's.

Their code takes one span at a time: a batch of its contexts, and a batch with the span padded out. It keeps nothing,
so a phrase is scored again on every level. Here it pads only to the longest context. To get the same values a peer
needs our tokens, spans and contexts, and it gets them for free, while our time includes finding and drawing them.
"""

from collections.abc import Callable, Sequence
from dataclasses import astuple
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from captum.attr import Occlusion

from benchmarks.harness import Result, compared, seconds
from benchmarks.project import baseline, comments
from ohae.explain import hierarchy
from ohae.explain.contexts import Context, DrawContexts, DrawSettings, own_sentence
from ohae.explain.soc import Occluder, SpanScorer, context_source
from ohae.models.detector import Detector, open_detector
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.loading import load_scorer
from ohae.models.saved import read_manifest
from ohae.outputs import HATE
from ohae.text.normalise import Span

SETTINGS = DrawSettings(neighbours=10, samples=10, seed=0)
LENGTH_QUANTILES = (0.25, 0.5, 0.75)
_TOLERANCE, _SPANS_PER_BATCH = 1e-3, 64

Contexts = dict[Span, list[Context]]


@patch("ohae.models.encoder.scorer.has_fast_bf16", lambda _: False)
def benchmark() -> Result:
    """Both sides run in fp32, since bf16's rounding could merge other phrases and so change the work."""
    detector, peers = open_detector(baseline()), _Peers()
    by_length = sorted((record.text for record in comments("valid")), key=lambda text: (len(text), text))
    texts = [by_length[int(share * len(by_length))] for share in LENGTH_QUANTILES]
    hierarchy.explain(detector, "안녕", **SETTINGS.model_dump())
    ours, peer, our_occlusion, captum, tokens, spans = np.mean([_race(detector, peers, text) for text in texts], axis=0)
    return compared(60 / ours, 60 / peer, "explanations") | {
        "unit": "explanations per minute",
        "peer_is": "SOC a span at a time, as in Kennedy et al.'s code, but padded only to the longest context",
        "texts": len(texts),
        "tokens": tokens,
        "spans": spans,
        "against_captum": compared(spans / our_occlusion, spans / captum, "spans"),
    }


class _Peers:
    def __init__(self) -> None:
        model = load_scorer(baseline())
        assert isinstance(model, EncoderScorer)
        self._model, self._slope = model, read_manifest(baseline()).outputs[HATE].slope

    def one_span_at_a_time(self, contexts: Contexts, spans: Sequence[Span]) -> list[float]:
        return [self._importance(contexts[span]) for span in spans]

    def captum(self, text: str, spans: Sequence[Span]) -> list[float]:
        """Captum slides its window over a switch for each span, since the spans overlap and differ in length."""
        encoder, device = self._model.encoder, self._model.device
        [row] = encoder.truncated([text])
        ids, visible = encoder.pad([row.occluding([span]) for span in spans], device)

        def margins(switches: torch.Tensor) -> torch.Tensor:
            return self._margins(ids[:1].expand(len(switches), -1), (((1 - switches) @ (1.0 - visible)) == 0).long())

        switches = torch.ones(1, len(spans), device=device)
        found = Occlusion(margins).attribute(switches, (1,), perturbations_per_eval=_SPANS_PER_BATCH)
        return list(found[0].tolist())

    def _importance(self, contexts: Sequence[Context]) -> float:
        encoder, device = self._model.encoder, self._model.device
        whole = encoder.truncated([context.text for context in contexts])
        hidden = [row.occluding([(c.start, c.end)]) for row, c in zip(whole, contexts, strict=True)]
        return float((self._margins(*encoder.pad(whole, device)) - self._margins(*encoder.pad(hidden, device))).mean())

    def _margins(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        with torch.no_grad():
            logits: torch.Tensor = self._model.network(ids, mask)
        return self._slope * (logits[:, 1] - logits[:, 0])


def _race(detector: Detector, peers: _Peers, text: str) -> list[float]:
    """The seconds of each of the four sides, and the numbers of tokens and spans."""
    contexts: Contexts = {}
    found: list[Any] = []

    with patch.object(
        hierarchy, "context_source", lambda *source: partial(_recorded, context_source(*source), contexts)
    ):
        ours = seconds(lambda: found.append(hierarchy.explain(detector, text, **SETTINGS.model_dump()).levels))
    tokens, spans = [(token.start, token.end) for token in found[0][0]], list(contexts)
    others: list[Callable[[], None]] = [
        lambda: found.append(
            hierarchy.agglomerate(tokens, (0, len(text)), partial(peers.one_span_at_a_time, contexts))
        ),
        lambda: found.append(SpanScorer(Occluder(detector.margins), text, own_sentence)(spans)),
        lambda: found.append(peers.captum(text, spans)),
    ]
    taken = [ours, *map(seconds, others)]
    phrases = [[astuple(phrase) for level in levels for phrase in level] for levels in found[:2]]
    for one, other in (phrases, found[2:]):
        if len(one) != len(other) or not np.allclose(one, other, rtol=0, atol=_TOLERANCE):
            raise RuntimeError("a peer's explanation differs from ours")
    return [*taken, len(tokens), len(spans)]


def _recorded(draw: DrawContexts, contexts: Contexts, phrases: Sequence[Context]) -> list[list[Context]]:
    drawn = draw(phrases)
    contexts.update(zip([(phrase.start, phrase.end) for phrase in phrases], drawn, strict=True))
    return drawn
