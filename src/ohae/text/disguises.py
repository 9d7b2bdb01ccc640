"""The ways in which commenters respell a word to get it past a filter."""

from collections.abc import Callable

import numpy as np

Disguise = Callable[[str, np.random.Generator], str]

_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = ["", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"]
# The standard two-set keyboard.
_KEYS = dict(zip(_INITIALS, "rRseEfaqQtTdwWczxvg", strict=True))
_KEYS |= dict(zip(_VOWELS, "k o i O j p u P h hk ho hl y n nj np nl b m ml l".split(), strict=True))
_KEYS |= dict(zip("ㄳㄵㄶㄺㄻㄼㄽㄾㄿㅀㅄ", "rt sw sg fr fa fq ft fx fv fg qt".split(), strict=True))
_ALIKE = {
    **{
        "ㄱ": "ㄲㅋ",
        "ㄲ": "ㄱㅋ",
        "ㄷ": "ㄸㅌ",
        "ㄸ": "ㄷ",
        "ㅂ": "ㅃㅍ",
        "ㅃ": "ㅂㅍ",
        "ㅅ": "ㅆ",
        "ㅆ": "ㅅ",
        "ㅈ": "ㅉ",
    },
    **{
        "ㅉ": "ㅈ",
        "ㅏ": "ㅑㅘ",
        "ㅐ": "ㅔㅒㅙ",
        "ㅔ": "ㅐㅖ",
        "ㅓ": "ㅕㅝ",
        "ㅕ": "ㅣㅠㅝ",
        "ㅗ": "ㅛ",
        "ㅜ": "ㅠ",
        "ㅣ": "ㅟㅢㅠ",
    },
}
_MARKS = ".,_-*~@/^!  "


def is_syllable(character: str) -> bool:
    return "가" <= character <= "힣"


def jamo_of(character: str) -> str:
    """The letters of a syllable as they are typed alone: ㄱㅏㅇ for 강. Any other character stays as it is."""
    if not is_syllable(character):
        return character
    number = ord(character) - ord("가")
    return _INITIALS[number // 588] + _VOWELS[number // 28 % 21] + _FINALS[number % 28]


def keys_of(text: str) -> str:
    """What comes out when it is typed with the keyboard left in Latin mode."""
    return "".join(_KEYS.get(letter, letter) for character in text for letter in jamo_of(character))


def digit_inside(word: str, rng: np.random.Generator) -> str:
    return _inserted(word, "1" if rng.random() < 0.4 else str(rng.integers(0, 100 if rng.random() < 0.2 else 10)), rng)


def mark_inside(word: str, rng: np.random.Generator) -> str:
    return _inserted(word, _MARKS[rng.integers(len(_MARKS))], rng)


def initial_consonants(word: str, rng: np.random.Generator) -> str:
    """Of the first two syllables or, less often, of one of them."""
    chosen = (0, 1) if rng.random() < 0.7 else (int(rng.integers(2)),)
    return "".join(jamo_of(character)[0] if place in chosen else character for place, character in enumerate(word))


def split_jamo(word: str, rng: np.random.Generator) -> str:
    chosen = [(0,), (1,), (0, 1), range(len(word))][rng.integers(4)]
    return "".join(jamo_of(character) if place in chosen else character for place, character in enumerate(word))


def latin_keyboard(word: str, rng: np.random.Generator) -> str:
    """As typed with the keyboard left in Latin mode: the whole word, or its first two syllables."""
    end = len(word) if rng.random() < 0.5 else 2
    return keys_of(word[:end]) + word[end:]


def respelling(word: str, rng: np.random.Generator) -> str:
    """One of the first two syllables sounds a little different, or is drawn out."""
    place = int(rng.integers(min(2, len(word))))
    if not is_syllable(word[place]):
        return word
    letters = list(jamo_of(word[place]))
    changeable = [index for index in (0, 1) if letters[index] in _ALIKE]
    if changeable and rng.random() < 0.7:
        index = changeable[rng.integers(len(changeable))]
        letters[index] = _ALIKE[letters[index]][rng.integers(len(_ALIKE[letters[index]]))]
        respelt = _syllable(*letters)
    else:
        respelt = _syllable(*letters[:2]) + _syllable("ㅇ", *letters[1:])
    return word[:place] + respelt + word[place + 1 :]


DISGUISES: tuple[Disguise, ...] = (
    digit_inside,
    mark_inside,
    initial_consonants,
    split_jamo,
    latin_keyboard,
    respelling,
)


def _inserted(word: str, filler: str, rng: np.random.Generator) -> str:
    if rng.random() < 0.2:
        return filler.join(word[:4]) + word[4:]
    return word[:1] + filler + word[1:]


def _syllable(initial: str, vowel: str, final: str = "") -> str:
    return chr(ord("가") + _INITIALS.index(initial) * 588 + _VOWELS.index(vowel) * 28 + _FINALS.index(final))
