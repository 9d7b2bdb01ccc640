import csv
import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from ohae.corpora.keywords import THESIS_PMI, KeywordSettings
from ohae.text.keywords import KeywordMatcher
from ohae.text.morphemes import tokenise
from ohae.text.normalise import normalise

CASES = Path(__file__).parents[1] / "cases"
DEFAULTS = KeywordSettings(**YAML(typ="safe").load(CASES.parents[1] / "params.yaml")["keywords"])
MATCHER = KeywordMatcher([*DEFAULTS.identity, *THESIS_PMI], DEFAULTS.exceptions)
KEYWORD_CASES = list(csv.DictReader((CASES / "keywords.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
TEXTS = {row["case"]: row["text"] for row in map(json.loads, (CASES / "texts.jsonl").read_bytes().splitlines())}


@pytest.mark.parametrize("case", KEYWORD_CASES, ids=lambda case: case["text"])
def test_keyword_cases(case):
    assert (case["keyword"] in MATCHER.keywords_in(case["text"])) == (case["matches"] == "yes")


@pytest.mark.parametrize(
    ("case", "typed"),
    [
        ("empty", []),
        ("one space", []),
        ("zero-width space", ["외국\u200b인"]),
        ("decomposed Hangul (macOS)", [unicodedata.normalize("NFD", "장애인")]),
        ("line separator", ["여성"]),
        ("NUL", ["난민"]),
        ("lone surrogate", []),
        ("leading spaces", ["남편", "김치"]),
        ("digits only", []),
        ("special-token text", ["미국"]),
    ],
)
def test_spans_slice_back_to_the_text_as_typed(case, typed):
    text = TEXTS[case]
    assert [text[slice(*match.span)] for match in MATCHER.find(text)] == typed


@pytest.mark.parametrize("case", TEXTS)
def test_the_tagger_loses_nothing_and_gives_no_empty_token(case):
    tokens = tokenise(TEXTS[case])
    assert all(tokens)
    assert "".join(tokens) == "".join(normalise(TEXTS[case]).split())


PIECES = [
    "여자",
    "장애인",
    "30",
    "문",
    "가",
    " ",
    "\u200b",
    "\0",
    "\u2028",
    "\u3000",
    "\ud83d",
    "\u1106\u116e\u11ab",
    "\t",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters()).map("".join))
def test_any_span_holds_its_keyword(text):
    matches = MATCHER.find(text)
    assert all(normalise(text[slice(*match.span)]).startswith(match.keyword) for match in matches)
    assert sum(match.keyword == "장애인" for match in matches) == normalise(text).count("장애인")
