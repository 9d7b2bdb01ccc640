"""Hashed n-grams for a whole batch of texts at once.

A position is a letter, or the end of a text. Spaces, digits, marks and emoji are only features of the position that
follows them, so one that is put inside a word leaves the word's n-grams as they were.

Saved weights depend on every detail here: a change needs a new kind of model.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

# Each n-gram's parts, and its share of the table. A digit says how many letters back a part is.
_TEMPLATES = {
    "letter0": 8,
    "open0": 2,
    "rhyme0": 1,
    "letter1 letter0": 48,
    "sound1 sound0": 24,
    "letter1 initial0": 12,
    "initial1 initial0": 1,
    "letter2 letter0": 12,
    "letter2 letter1 open0": 48,
    "spaced last_mark letter0": 7,
    "letter1 first_mark spaced": 7,
    "first_mark last_mark spaced": 2,
}
PER_POSITION = len(_TEMPLATES)
FEWEST_ROWS = sum(_TEMPLATES.values())

_VIEWS = ("letter", "sound", "open", "initial", "rhyme")
_PARTS = [*(f"{view}{back}" for view in _VIEWS for back in range(3)), "first_mark", "last_mark", "spaced", "nothing"]
_END, _SPACE, _PLANE = 0, ord(" "), 0x10000
# Fixed ranges, since Python's idea of a letter changes with its version of Unicode.
_LETTERS = ("\0\0", "az", "àö", "øɏ", "αԯ", "\u1100\u115e", "\u1161\u11ff", "ぁヺ", "一鿿", "가힣")

_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ", "ㄱㄱㄴㄷㄷㄹㅁㅂㅂㅅㅅㅇㅈㅈㅊㅋㅌㅍㅎ"
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ", "ㅏㅐㅏㅐㅓㅐㅕㅐㅗㅏㅐㅐㅗㅜㅓㅐㅣㅜㅡㅣㅣ"
_FINALS = (
    " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ",
    " ㄱㄱㄱㄴㄴㄴㄷㄹㄱㅁㄹㄹㄹㅂㄹㅁㅂㅂㄷㄷㅇㄷㄷㄱㄷㅂㄷ",
)
"""Each jamo in Unicode's order, and the one that it sounds like."""


@dataclass(frozen=True)
class Features:
    """The positions of several texts, end to end."""

    hashes: NDArray[np.uint64]
    """32 bits for each template and position."""
    starts: Indices
    lengths: Indices
    """Each text's first position, and how many it has: at least one."""
    spaced: NDArray[np.bool_]
    """Whether a space comes before each position."""

    @classmethod
    def of(cls, windows: Sequence[str]) -> Self:
        """`windows` are one or more respelled texts."""
        is_letter, views, chosen, multipliers = _tables()
        codes = np.frombuffer(("\0 " + " \0 ".join(windows) + " \0").encode("utf-32-le"), "<u4")
        typed_at = (codes != _SPACE).nonzero()[0]
        codes = codes[typed_at]
        at = is_letter.take(codes, mode="clip").nonzero()[0]
        letters, spaces_before = codes[at], typed_at[at] - at

        recent = np.zeros((3, len(at) - 1), np.intp)
        recent[0], recent[1] = letters[1:], letters[:-1]
        recent[2, 1:] = letters[:-2] * (letters[1:-1] != _END)
        parts = np.zeros((len(_PARTS), len(at) - 1), np.uint64)
        parts[:-4] = views.take(recent, axis=1).reshape(len(_PARTS) - 4, -1)
        after_last, before_this = at[:-1] + 1, at[1:] - 1
        has_marks = after_last <= before_this
        parts[-4], parts[-3] = codes[after_last] * has_marks, codes[before_this] * has_marks
        parts[-2] = spaced = spaces_before[1:] > spaces_before[:-1]

        terms = parts.take(chosen, axis=0)
        terms *= multipliers
        bounds = (letters == _END).nonzero()[0]
        return cls((terms[0] + terms[1] + terms[2]) >> np.uint64(32), bounds[:-1], bounds[1:] - bounds[:-1], spaced)

    def rows(self, count: int, templates: tuple[int, ...] | None = None) -> Indices:
        """Each n-gram's row in a table. A template has rows of its own, so rare n-grams never share a syllable's."""
        firsts, sizes = _regions(count, templates)
        rows: Indices = (self.hashes if templates is None else self.hashes.take(templates, axis=0)).view(
            np.int64
        ) * sizes
        rows >>= 32
        rows += firsts
        return rows

    def buckets(self, count: int) -> Indices:
        """Each n-gram's place in a flat array that all templates share."""
        return self.hashes.view(np.int64) * count >> 32

    def neighbours(self, dilation: int) -> Indices:
        """For each position, the three that a convolution reads. None is before its own text's start."""
        behind = np.arange(self.hashes.shape[1])[:, None] - (0, dilation, 2 * dilation)
        neighbours: Indices = np.maximum(behind, self.starts.repeat(self.lengths)[:, None])
        return neighbours


@cache
def _regions(rows: int, templates: tuple[int, ...] | None) -> tuple[Indices, Indices]:
    shares = np.array(list(_TEMPLATES.values()), np.int64)[list(templates or range(PER_POSITION)), None]
    sizes = shares * rows // shares.sum()
    return sizes.cumsum(axis=0) - sizes, sizes


@cache
def _tables() -> tuple[NDArray[np.bool_], NDArray[np.uint16], Indices, NDArray[np.uint64]]:
    is_letter = np.zeros(_PLANE, np.bool_)
    for first, last in map(tuple, _LETTERS):
        is_letter[ord(first) : ord(last) + 1] = True
    names = [[*template.split(), "nothing", "nothing"][:3] for template in _TEMPLATES]
    chosen = np.array([[_PARTS.index(name) for name in parts] for parts in names]).T.copy()
    # Multiply-shift hashing, with constants that depend on no random generator.
    constants = np.frombuffer(hashlib.shake_128(b"ohae").digest(8 * chosen.size), "<u8") | np.uint64(1)
    return is_letter, _views(), chosen, constants.reshape(*chosen.shape, 1)


def _views() -> NDArray[np.uint16]:
    """What is left of each letter in each of `_VIEWS`. Only syllables change."""
    first = ord("가")
    initial, vowel, final = np.indices((len(_INITIALS[0]), len(_VOWELS[0]), len(_FINALS[0]))).reshape(3, -1)
    like = [np.array([jamo.index(each) for each in sounds]) for jamo, sounds in (_INITIALS, _VOWELS, _FINALS)]

    def syllable(initial: Indices | int, vowel: Indices, final: Indices | int) -> Indices:
        return first + (initial * len(_VOWELS[0]) + vowel) * len(_FINALS[0]) + final

    views = np.tile(np.arange(_PLANE, dtype=np.uint16), (len(_VIEWS), 1))
    views[1:, first : first + len(initial)] = [
        syllable(like[0][initial], like[1][vowel], like[2][final]),
        syllable(initial, vowel, 0),
        0x1100 + like[0][initial],
        syllable(0, vowel, final),
    ]
    return views
