"""Finding a model's tokens without its tokenizer, so that an ensemble or an n-gram model can be explained too.

Hiding a character hides every token that it touches. So two neighbours are in one token when hiding either has the
same effect as hiding both. A token that holds part of a syllable never splits it, since only whole ones are tried.
"""

from itertools import pairwise

import numpy as np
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
    joined = {right for (_, right), same in zip(pairs, np.ptp(effects, axis=1) < _ROUNDING, strict=True) if same}
    tokens: list[Span] = []
    for start, end in characters:
        tokens.append((tokens.pop()[0] if (start, end) in joined else start, end))
    return tokens


def _characters(text: str) -> list[Span]:
    """What a reader takes for one character, such as a syllable typed as three jamo or a joined emoji."""
    aligned = align(text)
    return [aligned.typed(found.span()) for found in regex.finditer(r"\X", aligned.text) if not found[0].isspace()]
