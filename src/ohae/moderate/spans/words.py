"""The words that a span may be made of, and which of them only name a group."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from ohae.corpora import groups, written
from ohae.text.markup import with_markup_blanked
from ohae.text.normalise import Span, normalise

MASK = "*"

# Letters and digits, as typed or as entities, with the accents and invisible characters among them.
_LETTER = r"[^\W_]"
_PIECE = re.compile(
    rf"(?:&#\w+;|{_LETTER})+(?:[\u0300-\u036f]+{_LETTER}*|[\u00ad\u200b-\u200f\u2060\ufeff]+{_LETTER}+)*"
)
_MASKED = re.compile(rf"{_LETTER}|[\u0300-\u036f]")
_DISGUISE = re.compile(r"\S{1,3}")
_SENTENCE_END = re.compile(r"\n|(?:[.!?…~]|[요다죠ㅋㅎㅠㅜ])\s")
# Leaving out each word costs the square of a passage's length.
_PASSAGE_WORDS, _PASSAGE_CHARACTERS = 20, 200
_PARTICLES = (
    "들|분|님|인|사람|은|는|이|가|을|를|의|도|만|와|과|랑|에게|에서|에|한테|께서|으로|로|란|라는|라서|라면|라고|나|야|아|"
    "보다|처럼|같이|부터|까지|끼리|마저|조차|요|다|네|[ㅋㅎㅠㅜ]"
)
# `GROUPS` has these slurs, and terms.tsv does not mark them.
_OTHER_SLURS = (
    "여편네 계집 기집 한녀 김여사 한남들 냄져 김치남 개저씨 메갈 노친네 늙은이 할망구 영감탱 잼민 불체자 외노자 짱개 "
    "짱께 짱꼴라 쪽발 쪽빠리 조센징 조센진 양키 절라도 홍어 멍청도 깜둥 껌둥 검둥이 니그로 코쟁이 흰둥이 예수쟁이 "
    "저능아 정박아 좌좀 빨갱이"
).split()
_SLUR_ENDINGS = ("놈", "충", "새끼", "것", "꼴통")


def words_of(text: str) -> list[Span]:
    """Runs of letters and digits outside markup. Marks beside a lone letter are a disguise, so 바.보 is one word."""
    words: list[Span] = []
    text, previous = with_markup_blanked(text), ""
    for piece in _PIECE.finditer(text):
        start, end = piece.span()
        joined = words and _DISGUISE.fullmatch(text, words[-1][1], start)
        if joined and (is_lone_letter(previous) or is_lone_letter(piece[0])):
            start = words.pop()[0]
        words.append((start, end))
        previous = piece[0]
    return words


def passages_of(text: str, words: Sequence[Span]) -> list[range]:
    """The places of a short text's words, or of each sentence's in a long text. A long sentence is cut."""
    if len(words) <= _PASSAGE_WORDS and len(text) <= _PASSAGE_CHARACTERS:
        return [range(len(words))]
    passages, first = [], 0
    for place, (start, end) in enumerate(words[1:], 1):
        is_full = place - first == _PASSAGE_WORDS or end - words[first][0] > _PASSAGE_CHARACTERS
        if is_full or _SENTENCE_END.search(text, words[place - 1][1] - 1, start):
            passages.append(range(first, first := place))
    return [*passages, range(first, len(words))]


def is_lone_letter(word: str) -> bool:
    return len(word) <= 3 and len(normalise(word)) == 1  # A decomposed syllable has up to three characters.


def plain_names(words: list[str]) -> set[int]:
    """The places of the words that, alone or with their neighbours, are a group's plain name and its particles."""
    line = " ".join(normalise(word) if word.isalnum() else "".join(_MASKED.findall(normalise(word))) for word in words)
    places, first, counted = set(), 0, 0
    for found in _plain_name().finditer(line):
        first, counted = first + line.count(" ", counted, found.start()), found.start()
        places |= set(range(first, first + found[0].count(" ") + 1))
    return places


def masked(text: str, spans: list[Span]) -> str:
    """An asterisk for each letter in `spans`, which are in order. Other marks stay, unless a span has only those."""
    pieces, done = [], 0
    for start, end in spans:
        hidden, letters = _MASKED.subn(MASK, text[start:end])
        pieces += [text[done:start], hidden if letters else MASK * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])


def blanked(text: str, spans: Iterable[Span]) -> str:
    """Spaces in place of `spans`, so that all else keeps its place."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


@cache
def _plain_name() -> re.Pattern[str]:
    is_slur = {term.text: term.is_slur for term in written.terms()}
    terms = {term for each in groups.GROUPS.values() for term in each if not term.endswith(_SLUR_ENDINGS)}
    names = {term for term in (terms - set(_OTHER_SLURS)) | is_slur.keys() if not is_slur.get(term)}
    choices = "|".join(" ?".join(map(re.escape, name.split())) for name in sorted(names, key=lambda n: (-len(n), n)))
    return re.compile(rf"(?<!\S)(?:{choices}){{1,2}}(?: 사람)?(?:{_PARTICLES}){{0,6}}(?!\S)")
