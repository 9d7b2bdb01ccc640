import json
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

import ohae
from ohae.models.detector import Detector
from ohae.models.levels import OutputSettings, log_odds
from ohae.moderate.policy import EXAMPLES, read_policy, write_levels
from ohae.outputs import OUTPUTS


class Spelt:
    """A text says its own scores, as in `toxic80 hate60`. The rest are 0.01."""

    outputs = (*OUTPUTS, "scam")

    def margins(self, texts, occluded=None):
        said = [dict(re.findall(r"([a-z_]+)(\d\d)", text)) for text in texts]
        return log_odds(np.array([[int(each.get(name, 1)) / 100 for name in self.outputs] for each in said]))


def under(toml, surface=None):
    """The model flags from 0.5 and hides from 0.9."""
    if toml is not None:
        Path("policy.toml").write_text(toml, encoding="utf-8")
    detector = Detector("spelt", Spelt(), dict.fromkeys(Spelt.outputs, OutputSettings(hide_threshold=0.9)))
    return ohae.Model(detector, read_policy("policy.toml"), surface)


def decided(model, text):
    [row] = model.predict(text)
    return " ".join([*row.flags, row.action])


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("", {"toxic49": "keep", "toxic50": "toxic review", "toxic90": "toxic hide"}),
        ('profanity = { action = "keep" }', {"profanity99": "profanity keep", "toxic60": "toxic review"}),
        ('toxic = { action = "review" }', {"toxic99": "toxic review"}),
        ('scam = { action = "hide" }', {"scam49": "keep", "scam50": "scam hide"}),
        ('scam = { flag = 0.2, action = "hide" }', {"scam20": "scam hide"}),
        (
            "toxic = { review = 0.7, hide = 0.95 }",
            {"toxic69": "keep", "toxic70": "toxic review", "toxic94": "toxic review", "toxic95": "toxic hide"},
        ),
        ("toxic = { hide = 0.3 }", {"toxic29": "keep", "toxic30": "toxic hide"}),
        ("toxic = { review = 0.95 }", {"toxic94": "keep", "toxic95": "toxic hide"}),
        ("toxic = { flag = 0.5, review = 0.95 }", {"toxic94": "toxic keep", "toxic94 threat60": "toxic threat review"}),
        ('toxic.action = "keep"\nhate.action = "keep"', {"toxic99 hate99 age99": "hate toxic age keep"}),
        ('hate.action = "review"\nrace.action = "hide"', {"toxic60 hate60 race60": "hate toxic race hide"}),
    ],
)
def test_a_rule_sets_flags_and_actions(rule, expected):
    model = under(f"[chat]\n{rule}")
    assert {text: decided(model, text) for text in expected} == expected


LISTS = """
[chat]
title = "채팅 정책"
phone = { action = "keep" }
spam = { title = "광고" }
scam = { title = "사기" }
[chat.block]
spam = ["대출 문의", { file = "spam.txt" }]
phone = [{ pattern = '01\\d-\\d{4}-\\d{4}' }]
threat = ["밤길 조심"]
[names]
"""


@pytest.fixture
def listed():
    Path("spam.txt").write_text("\ufeff코인 리딩\r\n\r\n", encoding="utf-8")
    return under(LISTS, "chat")


def test_a_blocked_phrase_names_its_own_flag_and_changes_no_score(listed):
    row, without = listed.predict("대 출 문 의 toxic60")[0], listed.predict("toxic60", surface="names")[0]
    assert (row.flags, row.action, row.decided_by, row.label) == (["toxic", "spam"], "hide", "block", "not_hate")
    assert row.scores == without.scores
    assert decided(listed, "코인리딩방") == "spam hide"
    assert decided(listed.on("names"), "코인리딩방") == "keep"


def test_a_list_that_is_named_for_an_output_settles_it_and_its_parent(listed):
    [row] = listed.predict("밤길 조심해라")
    assert (row.flags, row.scores["threat"], row.scores["hate"]) == (["toxic", "threat"], 1, 0.01)


def test_spans_carry_lists_and_a_sites_own_output(listed):
    [row] = listed.predict("번호는010-1234-5678로 대출 문의는 scam70", mask=True)
    assert row.masked == "번호는***-****-****로 ** *** ******"
    assert [(span.task, span.score) for span in row.spans] == [("phone", 1), ("spam", 1), ("scam", 0.7)]
    assert decided(listed, "010-1234-5678") == "phone keep"


def test_an_appeal_names_the_flags_and_the_policy(listed):
    assert listed.appeal("대출 문의 환영 scam70").splitlines()[1:6] == [
        "판정: 사기, 운영자가 정한 금지 표현(광고)에 해당합니다.",
        "사기 점수: 0.70 (기준: 0.50 이상)",
        "근거가 된 표현: “대출 문의”, “scam70”",
        f"적용한 정책: 채팅 정책 (버전 {read_policy('policy.toml').version})",
        "조치: 숨김",
    ]


def test_the_version_follows_the_files_of_lists(listed):
    before = read_policy("policy.toml").version
    Path("spam.txt").write_text("부업", encoding="utf-8")
    assert read_policy("policy.toml").version != before


def test_a_surface_is_never_guessed():
    assert decided(under("a.toxic.hide = 0.1\ndefault.toxic.review = 0.1"), "toxic20") == "toxic review"
    with pytest.raises(ohae.OhaeError, match="name one: a, b"):
        under("[a]\n[b]").predict("안녕")
    with pytest.raises(ohae.OhaeError, match="no surface 'c'; it has a, b"):
        under("[a]\n[b]", "c")
    with pytest.raises(ohae.OhaeError, match="no policy was given"):
        ohae.load(surface="a")
    with pytest.raises(ohae.OhaeError, match="no policy file, nor one of the examples: children, game, reviews"):
        ohae.load(policy="games")


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("", "has no surface"),
        ("[chat\n", "line 1"),
        ("toxic = { review = 0.5 }", "toxic: must stand under a surface"),
        ("[a]\n[chat]\ntoxik = { review = 0.5 }", "chat.toxik: neither .* did you mean toxic"),
        ("[chat]\ntoxic = 0.5", "chat.toxic: must be like"),
        ("[chat]\ntoxic = { reveiw = 0.5 }", "chat.toxic.reveiw: unknown key"),
        ("[chat]\ntoxic = { review = 70 }", "chat.toxic.review: .* 1"),
        ("[chat]\ntoxic = { review = nan }", "chat.toxic.review"),
        ("[chat]\ntoxic = { review = true }", "chat.toxic.review"),
        ("[chat]\ntoxic = { review = 0.9, hide = 0.5 }", "chat.toxic: `review` is 0.9, which is above"),
        ('[chat]\ntoxic = { action = "ban" }', "chat.toxic.action: .*'hide', 'review' or 'keep'"),
        ('[chat]\ntoxic = { action = "keep", hide = 0.9 }', "chat.toxic: `action`"),
        ('[chat]\nself_harm = { action = "hide" }', "chat.self_harm: it is never hidden"),
        ('[chat]\nspam.hide = 0.5\nblock.spam = ["광고"]', "chat.spam: a list has no score"),
        ('[chat]\nblock = ["광고"]', "chat.block: name each list's flag"),
        ('[chat.block]\nspam = "광고"', "chat.block.spam: must be a list"),
        ('[chat.block]\nallow = ["시발점"]', "chat.block.allow: this belongs above"),
        ('[chat.block]\nspam = ["광고", " "]', "chat.block.spam, entry 2"),
        ("[chat]\nallow = [{ pattern = '(' }]", r"chat.allow, entry 1: missing \)"),
        ("[chat]\nallow = [{ pattern = 'a*' }]", "chat.allow, entry 1: the pattern matches an empty text"),
        ("[chat]\nallow = [{ file = 'no.txt' }]", "chat.allow, entry 1: cannot read no.txt"),
        ('[chat]\nallow = ["광고"]\nblock.spam = ["광고"]', "chat.block.spam: '광고' is also allowed"),
    ],
)
def test_a_mistake_is_refused_by_its_key(toml, message):
    with pytest.raises(ohae.OhaeError, match=f"^policy.toml: .*{message}"):
        under(toml)


@pytest.mark.parametrize(
    ("example", "surface", "expected"),
    [
        ("children", None, {"profanity50": "profanity hide", "010 1234 5678": "contact hide"}),
        ("game", "chat", {"toxic99 profanity99": "toxic profanity keep", "toxic99 hate95": "hate toxic hide"}),
        ("game", "nickname", {"profanity50": "profanity hide", "[GM]철수": "impersonation hide", "GMO": "keep"}),
        ("reviews", None, {"toxic99": "toxic review", "부업문의": "spam hide", "01012345678": "phone keep"}),
    ],
)
def test_the_examples_do_what_they_say(example, surface, expected):
    model = under((EXAMPLES / f"{example}.toml").read_text(encoding="utf-8"), surface)
    assert {text: decided(model, text) for text in expected} == expected
    assert read_policy(example).surfaces == model.surfaces


def test_written_levels_apply_and_the_rest_of_the_file_stays():
    Path("policy.toml").write_text(
        '# 우리 규칙\n[chat]\ntoxic = { review = 0.7, hide = 0.8 } # 회의에서 정함\nprofanity = { action = "keep" }\n\n'
        '[chat.block]\nspam = ["광고"] # 늘 오는 것\n',
        encoding="utf-8",
    )
    two_levels = OutputSettings(threshold=0.6, review_threshold=0.4, hide_threshold=0.6)
    raised = OutputSettings(threshold=0.85)
    write_levels("policy.toml", "chat", {"toxic": raised, "profanity": raised, "scam": two_levels})
    write_levels("policy.toml", "names", {"toxic": OutputSettings(threshold=0.1)})

    text = Path("policy.toml").read_text(encoding="utf-8")
    assert re.findall("#.*", text) == ["# 우리 규칙", "# 회의에서 정함", "# 늘 오는 것"]
    assert tomllib.loads(text) == {
        "chat": {
            "toxic": {"review": 0.85, "hide": 0.85},
            "profanity": {"action": "keep", "flag": 0.85},
            "scam": {"flag": 0.6, "review": 0.4, "hide": 0.6},
            "block": {"spam": ["광고"]},
        },
        "names": {"toxic": {"review": 0.1}},
    }
    assert under(None, "chat")._detector.settings["scam"] == two_levels


@pytest.mark.parametrize(
    "toml",
    [None, '[chat.block]\nspam = ["광고"]\n', "chat.toxic.review = 0.1\n", "[chat.toxic]\nflag = 0.1\n[b]\n[chat.age]"],
)
def test_levels_are_written_however_the_file_is_laid_out(toml):
    if toml:
        Path("policy.toml").write_text(toml, encoding="utf-8")
    write_levels("policy.toml", "chat", dict.fromkeys(["toxic", "hate"], OutputSettings(threshold=0.3)))
    thresholds = under(None, "chat").thresholds
    assert (thresholds["toxic"], thresholds["hate"]) == (0.3, 0.3)


def test_the_commands_follow_a_policy(run):
    Path("site.toml").write_text('[a]\ntoxic.action = "keep"\nblock.spam = ["대출 문의"]\n[b]', encoding="utf-8")
    Path("texts.txt").write_text("너는 바보\n대출 문의", encoding="utf-8")
    for surface, expected in {"a": (["spam"], "hide"), "b": (["toxic"], "review")}.items():
        row = json.loads(run(f"predict texts.txt --policy site.toml --surface {surface} --only-flagged").stdout)
        assert (row["flags"], row["action"]) == expected
    run("predict texts.txt --policy site.toml --surface a --output sheet.csv")
    assert '"hide","spam","대출 문의","block"' in Path("sheet.csv").read_text(encoding="utf-8")
    assert "적용한 정책: a" in run("explain '대출 문의' --note --policy site.toml --surface a").stdout
