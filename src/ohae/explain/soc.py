"""The importance of a phrase: how far the hate margin falls when it is hidden, averaged over its contexts."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import regex

from ohae.errors import OhaeError
from ohae.explain.contexts import Context, DrawContexts, DrawSettings, own_sentence
from ohae.models.protocol import Floats, Occlusions
from ohae.text.normalise import Span, align, normalise

Margins = Callable[[Sequence[str], Occlusions], Floats]
"""The hate logit minus the other, for each text with its spans hidden."""

_Input = tuple[str, tuple[Span, ...]]
# One input's float32 margin differs by about 1e-6 from batch to batch.
_ROUNDING = 2e-5


def context_source(folder: Path | None, settings: DrawSettings) -> DrawContexts:
    """Draws from the sampler saved in `folder`, or `own_sentence` if there is none or nothing is to be redrawn."""
    if folder is None or not (settings.neighbours and settings.samples):
        return own_sentence
    # Plain occlusion of an n-gram model should not have to load torch.
    from safetensors import SafetensorError

    from ohae.explain.sampler import ContextSampler

    try:
        sampler = ContextSampler.load(folder)
    except (OSError, ValueError, TypeError, RuntimeError, SafetensorError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise OhaeError(f"the context sampler in {folder} is damaged: {reason}") from error
    return lambda phrases: sampler.draw(phrases, settings)


class Occluder:
    """Measures phrases with one model, which it never asks about the same input twice."""

    def __init__(self, margins: Margins) -> None:
        self._margins = margins
        self._known: dict[_Input, float] = {}

    def importances(self, contexts: Sequence[Sequence[Context]]) -> Floats:
        """For each phrase, given as its contexts. All new inputs go to the model in one call, for it to batch."""
        pairs = [[((c.text, ()), (c.text, ((c.start, c.end),))) for c in phrase] for phrase in contexts]
        self._score([each for phrase in pairs for pair in phrase for each in pair])
        falls = ([self._known[whole] - self._known[hidden] for whole, hidden in phrase] for phrase in pairs)
        return np.array([np.mean(phrase) for phrase in falls], dtype=np.float64)

    def _score(self, inputs: Sequence[_Input]) -> None:
        if new := [each for each in dict.fromkeys(inputs) if each not in self._known]:
            margins = self._margins([text for text, _ in new], [spans for _, spans in new])
            self._known.update(zip(new, margins.tolist(), strict=True))


class SpanScorer:
    """The importances of spans of one text. A span's contexts are drawn once, so it has one value on every level."""

    def __init__(self, occluder: Occluder, text: str, draw: DrawContexts) -> None:
        self._occluder, self._text, self._draw = occluder, text, draw
        self._known: dict[Span, float] = {}

    def __call__(self, spans: Sequence[Span]) -> list[float]:
        if new := [span for span in dict.fromkeys(spans) if span not in self._known]:
            contexts = self._draw([Context(self._text, *span) for span in new])
            self._known.update(zip(new, self._occluder.importances(contexts).tolist(), strict=True))
        return [self._known[span] for span in spans]


def find_tokens(occluder: Occluder, text: str) -> list[Span]:
    """The shortest stretches of `text` that the model can hide apart. They hold no space."""
    characters = _characters(text)
    pairs = [(left, right) for left, right in pairwise(characters) if not normalise(text[left[1] : right[0]])]
    probes = [Context(text, *span) for left, right in pairs for span in (left, right, (left[0], right[1]))]
    effects = occluder.importances(own_sentence(probes)).reshape(-1, 3)
    joined = {right for (_, right), effect in zip(pairs, effects, strict=True) if _inseparable(*effect)}
    tokens: list[Span] = []
    for start, end in characters:
        tokens.append((tokens.pop()[0] if (start, end) in joined else start, end))
    return tokens


def _inseparable(left: float, right: float, both: float) -> bool:
    """From the effects of hiding each of two neighbours, and both."""
    # A character that the model ignores adds nothing to any neighbour, yet is no part of it.
    if min(abs(left), abs(right)) < _ROUNDING:
        return max(abs(left), abs(right), abs(both)) < _ROUNDING
    # One side may hide more than the other: SentencePiece's lone word-start marker lies on a word's first character.
    return min(abs(both - left), abs(both - right)) < _ROUNDING


def _characters(text: str) -> list[Span]:
    """What a reader takes for one character, such as a syllable typed as three jamo or a joined emoji."""
    aligned = align(text)
    return [aligned.typed(found.span()) for found in regex.finditer(r"\X", aligned.text) if not found[0].isspace()]
