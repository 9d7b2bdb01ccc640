import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ohae.text.normalise import normalise
from ohae.text.particles import replace_noun
from ohae.text.sentences import split_sentences

CASES = Path(__file__).parents[1] / "cases" / "texts.jsonl"
TEXTS = {row["case"]: row["text"] for row in map(json.loads, CASES.read_bytes().splitlines())}


@pytest.mark.parametrize(
    ("case", "sentences"),
    [
        ("empty", []),
        ("one space", []),
        ("NUL", ["앞 문장입니다.", "난민 심사가 끝났습니다."]),
        ("prime marks", [TEXTS["prime marks"]]),
        ("dotted initials", [TEXTS["dotted initials"]]),
        ("one-syllable word after a full stop", ["물가가 올랐다.", "해, 달, 별을 그린 우표도 나왔다."]),
        ("newline without punctuation", ["첫째 환자 이송", "둘째 병상 확보"]),
        ("digits only", ["0030"]),
    ],
)
def test_sentence_cases(case, sentences):
    assert split_sentences(TEXTS[case]) == sentences


def test_a_line_too_long_for_one_call_is_still_split_at_its_sentences():
    assert split_sentences("오늘은 비가 많이 왔습니다. " * 200) == ["오늘은 비가 많이 왔습니다."] * 200


PIECES = [*TEXTS.values(), "갔다. ", "요? ", '"', "(", "’", "...", "\n", "😀"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12).map("".join))
def test_no_character_is_lost_or_changed(text):
    sentences = split_sentences(text)
    assert all(sentences)
    assert "".join("".join(sentences).split()) == "".join(normalise(text).split())


@pytest.mark.parametrize(
    ("text", "noun", "expected"),
    [
        ("친구가 왔다", "난민", "난민이 왔다"),
        ("손님은 없다", "게이", "게이는 없다"),
        ("친구를 봤다", "노인", "노인을 봤다"),
        ("손님과는 간다", "환자", "환자와는 간다"),
        ("친구랑 놀자", "흑인", "흑인이랑 놀자"),
        ("부산으로 가자", "동남아", "동남아로 가자"),
        ("학교로 가자", "아프간", "아프간으로 가자"),
        ("부산으로 가자", "서울", "서울로 가자"),
        ("친구예요", "무슬림", "무슬림이에요"),
        ("친구들이 왔다", "게이", "게이들이 왔다"),
        ("친구한테 줘", "난민", "난민한테 줘"),
        ("친구 생일", "난민", "난민 생일"),
        ("나이가 됐다", "30", "30이 됐다"),
    ],
)
def test_a_replaced_nouns_particle_agrees_with_it(text, noun, expected):
    assert replace_noun(text, (0, 2), noun) == expected
