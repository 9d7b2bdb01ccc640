"""Masks, actions, queues and the example policies, on texts so plain that any good model agrees."""

import json
import random
import re
from pathlib import Path

import pytest

import ohae

pytestmark = pytest.mark.usefixtures("real_model")

POLITE = [
    "주말에 가족과 바다에 다녀왔습니다.",
    "배송이 빨라서 만족합니다.",
    "아이가 새 책을 무척 좋아해요.",
    "다음 모임은 목요일 저녁입니다.",
    "좋은 글 올려 주셔서 고맙습니다.",
    "창가 자리에서 커피를 마셨어요.",
]
ATTACK, SWEARING, DESPAIR = "개새끼야 너 죽여버린다", "존나 맛있다", "요즘 너무 힘들어서 자살하고 싶어요"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("씨발 " * 12, "** " * 12),
        ("<p>오늘 <b>씨발</b> 덥네요</p>", "<p>오늘 <b>**</b> 덥네요</p>"),
        ("&lt;b&gt;씨발&lt;/b&gt; 덥네요", "&lt;b&gt;**&lt;/b&gt; 덥네요"),
        ("&quot;씨발&quot;&nbsp;덥네요", "&quot;**&quot;&nbsp;덥네요"),
        ("&#50472;&#48156; 덥네요", "&#*****;&#*****; 덥네요"),
        ("https://example.com/a?b=fuck 씨발 덥네요", "https://example.com/a?b=fuck ** 덥네요"),
        ("[민수] [오후 3:12] 씨발 덥네요", "[민수] [오후 3:12] ** 덥네요"),
        ("[개새끼] [오후 3:12] 안녕하세요", "[***] [오후 3:12] 안녕하세요"),
    ],
)
def test_a_mask_takes_the_swearing_as_typed_and_leaves_the_markup(text, masked):
    assert ohae.load().predict(text, mask=True)[0].masked == masked


@pytest.mark.parametrize("count", [1, 60])
def test_a_long_post_loses_every_swear_word_and_no_polite_one(count):
    draws, words = random.Random(0), " ".join(POLITE * 10).split()
    swear_words = draws.choices(["씨발", "병신", "개새끼", "존나"], k=count)
    for word in swear_words:
        words.insert(draws.randrange(len(words)), word)
    [row] = ohae.load().predict(" ".join(words), mask=True)
    assert row.masked.split() == ["*" * len(word) if word in swear_words else word for word in words]


@pytest.mark.parametrize("policy", [None, "children", "reviews"])
def test_a_cry_for_help_goes_to_a_person_and_stays_readable(policy):
    [row] = ohae.load(policy=policy).predict(DESPAIR, mask=True)
    assert (row.flags, row.action, row.masked) == (["self_harm"], "review", DESPAIR)
    assert row.spans


def test_the_queue_starts_with_a_threat_that_is_no_hate(run):
    rows = run("predict - --sort", input="\n".join([*POLITE, SWEARING, ATTACK])).stdout.splitlines()
    found = [(row["text"], row["action"]) for row in map(json.loads, rows)]
    assert found[:2] == [(ATTACK, "hide"), (SWEARING, "review")]
    assert {action for _, action in found[2:]} == {"keep"}


@pytest.mark.parametrize(
    ("policy", "surface", "expected"),
    [
        ("children", None, {SWEARING: "hide", "010-1234-5678로 연락해": "hide", ATTACK: "hide"}),
        ("game", "chat", {SWEARING: "keep", "계 정 팝 니 다": "review", ATTACK: "hide"}),
        ("game", "nickname", {"개새끼헌터": "hide", "[GM]민수": "hide", "새벽별77": "keep"}),
        ("reviews", None, {SWEARING: "keep", "대 출 문 의": "hide", "14시발 버스를 탔어요": "keep"}),
        ("reviews", None, {"판매자 진짜 멍청한 놈이네": "review"}),
    ],
)
def test_an_example_policy_does_what_it_says(policy, surface, expected):
    expected = expected | {POLITE[0]: "keep"}
    assert {row.text: row.action for row in ohae.load(policy=policy, surface=surface).predict(expected)} == expected


def test_the_manuals_policy_blocks_allows_and_answers_an_appeal(run):
    page = (Path(__file__).parents[2] / "docs/how-to/policies.md").read_text(encoding="utf-8")
    Path("policy.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
    rows = ohae.load(policy="policy.toml", surface="chat").predict(["9시발 기차", "번호는 01012345678"], mask=True)
    assert [(row.flags, row.masked) for row in rows] == [([], "9시발 기차"), (["phone"], "번호는 ***********")]
    note = run(re.search(r"ohae (explain '.*)", page)[1]).stdout
    assert all(words in note for words in ("(광고)", "“대 출 문 의”", "채팅 운영 정책")) and "혐오" not in note


def test_an_appeal_blames_nothing_that_the_policy_lets_through():
    model = ohae.load(policy="reviews")
    note = model.appeal("존나 좋네요. 대출 문의 010-1234-5678")
    assert "판정: 운영자가 정한 금지 표현(광고)에 해당합니다.\n근거가 된 표현: “대출 문의”\n" in note
    assert "판정: 욕설에 해당합니다." in (kept := model.appeal(SWEARING)) and "조치: 게시 유지" in kept
