"""Finding a site's listed phrases and patterns, through the ways in which writers get them past a filter."""

import re
import sys
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from ohae.text.disguises import is_syllable, keys_of
from ohae.text.markup import with_markup_blanked
from ohae.text.normalise import Span, align, normalise

BLOCKED = "blocked"
"""The flag of a blocked phrase that was given no other."""

_LOOK_ALIKES = str.maketrans("аеорсухіѕοι", "aeopcyxisoi")  # Cyrillic and Greek.
_NARROW = {0x3000: " "} | {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
_WIDE = re.compile("[\u3000\uff01-\uff5e]")
_WORDS = re.compile("[가-힣a-z ]+")
_JAMO = re.compile(r"HANGUL (?:CHO|JUNG|JONG)SEONG (.+)")
_MARK_AT_AN_END = re.compile(r"^[^\w\s]|[^\w\s]$")
_PADDING, _END = 0x7F, 0x20  # In a sketch.
_MOST_MARKS = 3
_FEWEST_KEYS = 5  # Fewer keystrokes may well spell an English word.

# What may follow a phrase in its word. After letters that were spaced out, a particle proves nothing: 김 씨 발이 크다.
_INSULT_ENDING = "(?:놈|년|새끼|럼|롬)(?:들|아|이|은|을)*|아|들"
_PARTICLE = "은|는|이|가|을|를|의|도|만|야|요|다|네|에게|에|한테|으로|로|과|와|랑"
_ENDING = re.compile(f"(?:{_INSULT_ENDING}|{_PARTICLE}){{0,3}}(?![가-힣])")
_SURE_ENDING = re.compile(f"(?:{_INSULT_ENDING})?(?![가-힣])")


@dataclass(frozen=True)
class Pattern:
    """A regular expression. RE2 takes time in proportion to the text, so no comment can stall a server with one."""

    source: str

    @cached_property
    def compiled(self) -> Any:
        """A ValueError says what is wrong with it."""
        import re2

        options = re2.Options()
        options.case_sensitive = options.log_errors = False
        try:
            return re2.compile(normalise(self.source), options)
        except re2.error as error:
            raise ValueError(error.args[0].decode(errors="replace")) from None


Entry = str | Pattern


class Match(NamedTuple):
    span: Span
    flag: str | None
    """None for an allowed entry."""
    is_pattern: bool


@dataclass(frozen=True)
class Phrases:
    """Entries that never count, and entries that always flag."""

    allow: tuple[Entry, ...] = ()
    block: tuple[Entry, ...] = ()
    """Their flag is `blocked`."""
    block_as: Mapping[str, tuple[Entry, ...]] = field(default_factory=dict)
    """By their flag."""

    def __bool__(self) -> bool:
        return bool(self.allow or self.block or self.block_as)

    def __or__(self, other: "Phrases") -> "Phrases":
        flags = {**self.block_as, **other.block_as}
        block_as = {flag: (*self.block_as.get(flag, ()), *other.block_as.get(flag, ())) for flag in flags}
        return Phrases(self.allow + other.allow, self.block + other.block, block_as)

    @property
    def flags(self) -> list[str]:
        return list(dict.fromkeys([*self.block_as, *([BLOCKED] if self.block else [])]))

    def find(self, text: str) -> list[Match]:
        """In order, and in characters of the text as given. A blocked entry inside an allowed one does not count."""
        return self.find_in_each([text])[0] if self else []

    def find_in_each(self, texts: Sequence[str]) -> list[list[Match]]:
        """`find` for a whole batch, which is many times quicker."""
        # Markup may split a phrase, and a link may hold one, so such a text is read both ways.
        marked = [row for row, text in enumerate(texts) if "<" in text or "&" in text or "[" in text]
        rows, readings = [*range(len(texts)), *marked], [*texts, *(with_markup_blanked(texts[row]) for row in marked)]
        sketch, found = _sketch_of_all(readings), dict[int, set[Match]]()
        for finder in self._finders:
            for at in finder.candidates(readings, sketch):
                if matches := list(finder.matches(normalise(readings[at]))):
                    typed = align(readings[at]).typed
                    found.setdefault(rows[at], set()).update(each._replace(span=typed(each.span)) for each in matches)
        return [_counted(found[row]) if row in found else [] for row in range(len(texts))]

    @cached_property
    def _finders(self) -> list["_PhraseFinder | _PatternFinder"]:
        patterns: list[tuple[Pattern, str | None]] = []
        phrases: dict[_Alphabet, list[tuple[str, str | None]]] = {}
        for flag, entries in [(None, self.allow), (BLOCKED, self.block), *self.block_as.items()]:
            for entry in entries:
                if isinstance(entry, Pattern):
                    patterns.append((entry, flag))
                else:
                    phrase = normalise(entry).strip()
                    phrases.setdefault(_alphabet_for(phrase), []).append((phrase, flag))
        finders = [_PhraseFinder(alphabet, listed) for alphabet, listed in phrases.items()]
        return [*finders, *([_PatternFinder(patterns)] if patterns else [])]


def _counted(found: set[Match]) -> list[Match]:
    excused = {at for match in found if match.flag is None for at in range(*match.span)}
    counted = (match for match in found if match.flag is None or not excused.issuperset(range(*match.span)))
    return sorted(counted, key=lambda match: (match.span, match.flag or ""))


class _Alphabet(dict[int, str]):
    """A table for `str.translate` that folds case, width and accents, spells Hangul in jamo, and drops the rest."""

    def __init__(self, keeps: Callable[[str], bool]) -> None:
        self._keeps = keeps
        self.dropped = bytes(code for code in range(128) if code != _END and not keeps(chr(code)))
        """The bytes of a sketch that stand for nothing in it."""

    def __hash__(self) -> int:  # type: ignore[override]
        return id(self)

    def __missing__(self, code: int) -> str:
        pieces = unicodedata.normalize("NFKD", normalise(chr(code))).casefold().translate(_LOOK_ALIKES)
        kept = (piece for piece in pieces if self._keeps(piece) and unicodedata.category(piece) not in ("Mn", "Cf"))
        return self.setdefault(code, "".join(map(_letters_of, kept)))


def _letters_of(piece: str) -> str:
    """An initial and a final consonant are the same letter, a cluster is two, and a filler is none."""
    if not (jamo := _JAMO.fullmatch(unicodedata.name(piece, ""))):
        return piece
    names = [jamo[1]] if "JUNGSEONG" in jamo[0] else jamo[1].split("-")
    try:
        return "".join(unicodedata.lookup(f"HANGUL LETTER {name}") for name in names)
    except KeyError:
        return "" if jamo[1] == "FILLER" else piece


_LETTERS, _LETTERS_AND_DIGITS = _Alphabet(str.isalpha), _Alphabet(str.isalnum)
_ALL_BUT_SPACES = _Alphabet(lambda piece: not piece.isspace())


class _Bytes(dict[int, int]):
    """A table from a folded letter to its byte in a *sketch*: a text that is quick to search, though not exact."""

    def __missing__(self, code: int) -> int:
        letter = chr(code)
        other = 128 + code % 128 if letter.isalpha() else ord("0") if letter.isalnum() else 14 + code % 14
        return self.setdefault(code, code if code < _PADDING else other)


_BYTES, _keys = _Bytes(), cache(keys_of)
_SKETCHES = np.zeros(sys.maxunicode + 1, "<u4")  # Of each character met so far. No syllable has over four letters.


def _sketch(letters: str) -> bytes:
    return letters.translate(_BYTES).encode("latin-1")


def _packed(sketch: bytes) -> int:
    return int.from_bytes(sketch[:4].ljust(4, bytes([_PADDING])), "little")


def _sketch_of_all(texts: Sequence[str]) -> bytes:
    """With all but spaces in it, and `_END` after each text."""
    codes = np.frombuffer("\n".join([*texts, ""]).encode("utf-32-le", "surrogatepass"), "<u4")
    for code in set(codes[_SKETCHES.take(codes) == 0].tolist()):
        _SKETCHES[code] = _packed(_sketch(_ALL_BUT_SPACES[code]))
    sketches = _SKETCHES.take(codes)
    sketches[np.cumsum([len(text) + 1 for text in texts], dtype=int) - 1] = _packed(bytes([_END]))
    letters = sketches.view(np.uint8)
    return letters.compress(letters != _PADDING).tobytes()


def _alphabet_for(phrase: str) -> _Alphabet:
    """The smallest that tells it apart: digits count in 19금, and marks in c++. What is left out may be a disguise."""
    if _WORDS.fullmatch(phrase):
        return _LETTERS
    if _MARK_AT_AN_END.search(phrase) or not phrase.translate(_LETTERS_AND_DIGITS):
        return _ALL_BUT_SPACES
    return _LETTERS if phrase.translate(_LETTERS) == phrase.translate(_LETTERS_AND_DIGITS) else _LETTERS_AND_DIGITS


class _PhraseFinder:
    """One pass over a text's letters finds every candidate, and only those are looked at closely."""

    def __init__(self, alphabet: _Alphabet, phrases: Sequence[tuple[str, str | None]]) -> None:
        from ahocorasick_rs import BytesAhoCorasick

        typed = [("".join(map(_keys, phrase)), flag) for phrase, flag in phrases if flag and alphabet is _LETTERS]
        spellings = dict.fromkeys([*phrases, *(each for each in typed if len(each[0]) >= _FEWEST_KEYS)])
        self._alphabet = alphabet
        self._phrases = [(*each, letters) for each in spellings if (letters := each[0].translate(alphabet))]
        self._search = BytesAhoCorasick([_sketch(each) for *_, each in self._phrases]).find_matches_as_indexes

    def candidates(self, texts: Sequence[str], sketch: bytes) -> set[int]:
        sketch = sketch.translate(None, self._alphabet.dropped)
        ends = np.flatnonzero(np.frombuffer(sketch, np.uint8) == _END)
        return set(ends.searchsorted([start for _, start, _ in self._search(sketch)]).tolist())

    def matches(self, text: str) -> Iterator[Match]:
        letters = list(map(self._alphabet.__getitem__, map(ord, text)))
        bounds = list(accumulate(map(len, letters), initial=0))
        for index, start, end in self._search(_sketch(spelt := "".join(letters)), overlapping=True):
            phrase, flag, wanted = self._phrases[index]
            span = bisect_right(bounds, start) - 1, bisect_left(bounds, end)
            # Other bounds would cut a syllable.
            if spelt[start:end] == wanted and (bounds[span[0]], bounds[span[1]]) == (start, end):
                gaps, own = self._gaps(text[slice(*span)]), self._gaps(phrase)
                added = [gap for place, gap in gaps.items() if place not in own]
                if any(len("".join(gap.split())) > _MOST_MARKS for gap in gaps.values()):
                    continue
                # A disguise must not win an allowance: 시발 점심 holds no 시발점.
                if _is_meant(text, span, phrase, bool(added)) if flag else not added:
                    yield Match(span, flag, False)

    def _gaps(self, text: str) -> dict[int, str]:
        """What stands between its letters, by the number of letters before it."""
        gaps: dict[int, str] = {}
        count = 0
        for character in text:
            if letters := self._alphabet[ord(character)]:
                count += len(letters)
            else:
                gaps[count] = gaps.get(count, "") + character
        return gaps


def _is_meant(text: str, span: Span, phrase: str, is_broken: bool) -> bool:
    """The shorter the phrase, the likelier an accident, so the more of a word's edges it must keep to.

    Korean is often typed without spaces, and joins endings to its words: 시발놈 holds 시발, but 다시발급 does not.
    """
    start, end = span
    syllables = sum(1 if is_syllable(character) else 0.5 for character in phrase if character.isalnum())
    before, after = text[max(start - 1, 0) : start], text[end : end + 1]
    begins = not before.isalnum() if is_broken else not _same_script(before, text[start])
    if is_syllable(phrase[-1]):
        ends = bool((_SURE_ENDING if is_broken and syllables < 3 else _ENDING).match(text, end))
    else:
        ends = not _same_script(text[end - 1], after)
    if is_broken:
        return (begins and ends) if syllables < 4 else (begins or ends)
    if syllables >= 3:
        return True
    # English has its spaces, and adds only endings: neither class nor assume holds ass, but spammer holds spam.
    return (begins and (ends or syllables >= 2)) if phrase.isascii() else (begins or ends)


def _same_script(one: str, other: str) -> bool:
    def script(character: str) -> tuple[bool, bool, bool]:
        return is_syllable(character), character.isdigit(), "ㄱ" <= character <= "ㅣ"

    return one.isalnum() and other.isalnum() and script(one) == script(other)


class _PatternFinder:
    def __init__(self, patterns: Sequence[tuple[Pattern, str | None]]) -> None:
        import re2

        options = re2.Options()
        options.case_sensitive, options.max_mem = False, 1 << 30  # Only a limit: the usual one is for a single pattern.
        self._patterns, self._all = patterns, re2.Set.SearchSet(options)
        for pattern, _ in patterns:
            self._all.Add(pattern.compiled.pattern)
        self._all.Compile()

    def candidates(self, texts: Sequence[str], sketch: bytes) -> list[int]:
        return [at for at, text in enumerate(texts) if self._all.Match(_narrow(normalise(text)).encode())]

    def matches(self, text: str) -> Iterator[Match]:
        text = _narrow(text)
        for pattern, flag in self._patterns:
            yield from (Match(found.span(), flag, True) for found in pattern.compiled.finditer(text) if found[0])


def _narrow(text: str) -> str:
    return text.translate(_NARROW) if _WIDE.search(text) else text
