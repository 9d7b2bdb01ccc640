"""Replacing a noun, with the particle after it made to agree."""

import re

from ohae.text.normalise import Span

# (after a consonant, after a vowel). The first four stand alone; the others may begin a longer ending.
_WHOLE = [("이", "가"), ("은", "는"), ("을", "를"), ("이야", "야")]
_LEADING = [("과", "와"), ("으로", "로"), ("이랑", "랑"), ("이나", "나"), ("이라", "라"), ("이든", "든")]
_LEADING += [
    ("이며", "며"),
    ("이에요", "예요"),
    ("이었", "였"),
    ("이란", "란"),
    ("이냐", "냐"),
    ("이면", "면"),
    ("이죠", "죠"),
]
_ENDING = re.compile("[가-힣]*")
_RIEUL = 8
# The final consonant of each digit as it is read aloud: 영 (and 십, 백, 천), 일, 이, 삼, ...
_DIGIT_FINALS = dict(zip("0123456789", (21, _RIEUL, 0, 16, 0, 0, 1, _RIEUL, _RIEUL, 0), strict=True))


def replace_noun(text: str, span: Span, noun: str) -> str:
    start, end = span
    ending = _ENDING.match(text, end)
    assert ending
    return text[:start] + noun + _agreeing(ending.group(), noun) + text[ending.end() :]


def _agreeing(ending: str, noun: str) -> str:
    final = _final_consonant(noun[-1])
    for pair in _WHOLE:
        if ending in pair:
            return pair[0] if final else pair[1]
    for closed, open_ in _LEADING:
        for form in (closed, open_):
            if ending.startswith(form):
                takes_closed = final and not (final == _RIEUL and closed == "으로")
                return (closed if takes_closed else open_) + ending.removeprefix(form)
    return ending


def _final_consonant(character: str) -> int:
    """Its index in Unicode's order of finals; 0 for none."""
    if "가" <= character <= "힣":
        return (ord(character) - ord("가")) % 28
    return _DIGIT_FINALS.get(character, 0)
