"""Finding a model's tokens without its tokenizer, so that an ensemble or an n-gram model can be explained too.

Hiding a character hides every token that it touches, so what its neighbour adds tells whether they share one.
A token that holds part of a syllable never splits it, since only whole ones are tried.
"""

from itertools import pairwise

import regex

from ohae.explain.contexts import Context
from ohae.explain.soc import Occluder, own_sentence
from ohae.text.normalise import Span, align, normalise

# One input's float32 margin differs by about 1e-6 from batch to batch.
_ROUNDING = 2e-5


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
