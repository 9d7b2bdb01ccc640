import unicodedata

import numpy as np
import pytest

from ohae.text import disguises


def spellings(disguise, word):
    rng = np.random.default_rng(0)
    return {disguise(word, rng) for _ in range(300)}


@pytest.mark.parametrize(
    ("disguise", "word", "expected"),
    [
        (disguises.initial_consonants, "바보야", {"ㅂㅂ야", "ㅂ보야", "바ㅂ야"}),
        (disguises.split_jamo, "닭강정", {"ㄷㅏㄺ강정", "닭ㄱㅏㅇ정", "ㄷㅏㄺㄱㅏㅇ정", "ㄷㅏㄺㄱㅏㅇㅈㅓㅇ"}),
        (disguises.latin_keyboard, "안녕해", {"dkssud해", "dkssudgo"}),
        (disguises.latin_keyboard, "왜값", {"dhorkqt"}),
        (disguises.respelling, "솜", {"쏨", "숌", "소옴"}),
    ],
)
def test_a_disguise_gives_exactly_these_spellings(disguise, word, expected):
    assert spellings(disguise, word) == expected


@pytest.mark.parametrize("disguise", [disguises.digit_inside, disguises.mark_inside])
def test_a_filler_breaks_the_word_and_keeps_its_syllables(disguise):
    for spelling in spellings(disguise, "바보야"):
        assert "바보" not in spelling
        assert "".join(filter(str.isalpha, spelling)) == "바보야"


def test_every_syllables_letters_are_those_that_unicode_names():
    def name(letter):
        return unicodedata.name(letter).split()[-1]

    for syllable in map(chr, range(ord("가"), ord("힣") + 1)):
        assert list(map(name, disguises.jamo_of(syllable))) == list(map(name, unicodedata.normalize("NFD", syllable)))
