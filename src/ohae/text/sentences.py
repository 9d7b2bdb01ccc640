"""Sentence splitting with kss, guarded so that no character is lost."""

import logging
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec, module_from_spec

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
    with _bare_kss_package():
        from ohae.text.kss_shortcuts import quick_splitter

    # Importing kss reconfigures the root logger.
    root.handlers[:] = handlers
    root.setLevel(level)
    logging.getLogger("kss").setLevel(logging.ERROR)
    return quick_splitter()


@contextmanager
def _bare_kss_package() -> Iterator[None]:
    """kss's `__init__` loads all of its tools, which takes twenty times as long as loading the splitter."""
    if "kss" in sys.modules or not (spec := find_spec("kss")):
        yield
        return
    sys.modules["kss"] = module_from_spec(spec)
    try:
        yield
    finally:
        del sys.modules["kss"]  # A later `import kss` gets the whole package.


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
