"""Sentence splitting with kss, guarded so that no character is lost."""

import logging
import re
import textwrap
from collections.abc import Callable, Iterator
from functools import cache

from ohae.text.morphemes import register_mecab
from ohae.text.normalise import normalise

# kss takes more than linear time on unbalanced quotes, so it gets a long line in parts.
_LONGEST_PART = 1000
_AFTER_SENTENCE = re.compile(r"(?<=[다요까][.?!])\s")


@cache
def _kss() -> Callable[..., list[str]]:
    register_mecab()
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level
    from kss import split_sentences

    # Importing kss reconfigures the root logger.
    root.handlers[:] = handlers
    root.setLevel(level)
    logging.getLogger("kss").setLevel(logging.ERROR)
    split: Callable[..., list[str]] = split_sentences
    return split


def split_sentences(text: str) -> list[str]:
    """The sentences of the normalised text, with single spaces. A line break always ends one."""
    lines = (" ".join(line.split()) for line in normalise(text).split("\n"))
    return [sentence for line in lines for part in _parts(line) for sentence in _split(part)]


def _parts(line: str) -> Iterator[str]:
    part = ""
    for clause in _AFTER_SENTENCE.split(line):
        for piece in textwrap.wrap(clause, _LONGEST_PART, break_on_hyphens=False):
            if part and len(part) + len(piece) > _LONGEST_PART:
                yield part
                part = ""
            part = f"{part} {piece}" if part else piece
    if part:
        yield part


def _split(part: str) -> list[str]:
    """Take only the boundaries from kss, which may alter characters, and slice the input at them."""
    cuts = [0]
    for sentence in _kss()(part, backend="mecab", num_workers=1)[:-1]:
        start = part.find(sentence, cuts[-1])
        if start >= 0:
            cuts.append(start + len(sentence))
    pieces = (part[start:end].strip() for start, end in zip(cuts, [*cuts[1:], len(part)], strict=True))
    return [piece for piece in pieces if piece]
