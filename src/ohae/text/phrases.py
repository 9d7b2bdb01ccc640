"""Finding a site's listed phrases and patterns, through the ways in which writers get them past a filter."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from ohae.text.disguises import is_syllable, keys_of
from ohae.text.markup import with_markup_blanked
from ohae.text.normalise import Span, align, normalise

BLOCKED = "blocked"
"""The flag of a blocked phrase that was given no other."""

_LOOK_ALIKES = str.maketrans("аеорсухіѕοι", "aeopcyxisoi")  # Cyrillic and Greek.
_NARROW = {0x3000: " "} | {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
_WIDE = re.compile("[\u3000\uff01-\uff5e]")
_JAMO = re.compile(r"HANGUL (?:CHO|JUNG|JONG)SEONG (.+)")
_MARK_AT_AN_END = re.compile(r"^[^\w\s]|[^\w\s]$")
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
        # Markup may split a phrase, and a link may hold one, so the text is read both ways.
        readings = (text,) if (blanked := with_markup_blanked(text)) is text else (text, blanked)
        found: set[Match] = set()
        for reading in readings:
            for finder in self._finders:
                if finder.may_match(reading):
                    aligned = align(reading)
                    found |= {each._replace(span=aligned.typed(each.span)) for each in finder.matches(aligned.text)}
        if not found:
            return []
        excused = {at for match in found if match.flag is None for at in range(*match.span)}
        counted = (match for match in found if match.flag is None or not excused.issuperset(range(*match.span)))
        return sorted(counted, key=lambda match: (match.span, match.flag or ""))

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


class _Alphabet(dict[int, str]):
    """A table for `str.translate` that folds case, width and accents, spells Hangul in jamo, and drops the rest."""

    def __init__(self, keeps: Callable[[str], bool]) -> None:
        self._keeps = keeps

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


def _alphabet_for(phrase: str) -> _Alphabet:
    """The smallest that tells it apart: digits count in 19금, and marks in c++. What is left out may be a disguise."""
    if _MARK_AT_AN_END.search(phrase) or not phrase.translate(_LETTERS_AND_DIGITS):
        return _ALL_BUT_SPACES
    return _LETTERS if phrase.translate(_LETTERS) == phrase.translate(_LETTERS_AND_DIGITS) else _LETTERS_AND_DIGITS


class _PhraseFinder:
    """One pass over a text's letters finds every candidate, and only those are looked at closely."""

    def __init__(self, alphabet: _Alphabet, phrases: Sequence[tuple[str, str | None]]) -> None:
        from ahocorasick_rs import AhoCorasick

        typed = [(keys_of(phrase), flag) for phrase, flag in phrases if flag and alphabet is _LETTERS]
        spellings = dict.fromkeys([*phrases, *(each for each in typed if len(each[0]) >= _FEWEST_KEYS)])
        self._alphabet, self._phrases = alphabet, [each for each in spellings if each[0].translate(alphabet)]
        self._search = AhoCorasick(phrase.translate(alphabet) for phrase, _ in self._phrases).find_matches_as_indexes

    def may_match(self, text: str) -> bool:
        return bool(self._search(text.translate(self._alphabet)))

    def matches(self, text: str) -> Iterator[Match]:
        letters = [self._alphabet[ord(character)] for character in text]
        ends = list(accumulate(map(len, letters)))
        last = {end: at for at, end in enumerate(ends) if letters[at]}
        first = {end - len(letters[at]): at for end, at in last.items()}
        for index, start, end in self._search("".join(letters), overlapping=True):
            if start in first and end in last:  # Or it begins or ends inside a syllable.
                (phrase, flag), span = self._phrases[index], (first[start], last[end] + 1)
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
        self._patterns = patterns

    def may_match(self, text: str) -> bool:
        encoded = _narrow(normalise(text)).encode()
        return any(pattern.compiled.search(encoded) for pattern, _ in self._patterns)

    def matches(self, text: str) -> Iterator[Match]:
        text = _narrow(text)
        for pattern, flag in self._patterns:
            yield from (Match(found.span(), flag, True) for found in pattern.compiled.finditer(text) if found[0])


def _narrow(text: str) -> str:
    return text.translate(_NARROW) if _WIDE.search(text) else text
