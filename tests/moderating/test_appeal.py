import re
import shutil

import pytest

import ohae
from ohae.models.combined import Combination, save_combined
from ohae.models.detector import open_detector
from ohae.models.levels import OutputSettings
from ohae.models.saved import set_outputs, update_manifest
from ohae.moderate.appeal import Finding, Verdict, appeal_note, verdict_of
from support.project import ROOT
from support.tiny import INSULT, tiny_ngram


def word_filter(texts):
    return [0.9 if "바보" in text else 0.1 for text in texts]


def test_a_flagged_comment_gets_its_verdict_threshold_and_whole_words():
    assert ohae.load(word_filter).explain("너는 정말 바보야").note().splitlines()[:5] == [
        "검토한 글: “너는 정말 바보야”",
        "판정: 혐오 표현에 해당합니다.",
        "혐오 표현 점수: 0.90 (기준: 0.50 이상)",
        "근거가 된 표현: “바보야”",
        "모델 버전: 알 수 없음",
    ]


def test_a_harmless_comment_is_blamed_for_no_word():
    note = ohae.load(word_filter).explain("좋은 아침").note()
    assert "해당하지 않습니다" in note
    assert "근거" not in note


def test_a_flag_of_another_output_is_the_verdict():
    findings = [Finding("hate", 0.2, 0.5, False), Finding("profanity", 0.8, 0.6, True)]
    assert appeal_note("글", Verdict(findings, [], None)).splitlines()[1:3] == [
        "판정: 욕설에 해당합니다.",
        "욕설 점수: 0.80 (기준: 0.60 이상)",
    ]


def test_a_score_just_under_the_threshold_is_not_rounded_up_to_it():
    assert "0.4996 (기준: 0.5000 이상)" in appeal_note("글", Verdict([Finding("hate", 0.4996, 0.5, False)], [], None))


def test_a_comment_cannot_add_a_line_or_reach_the_terminal():
    note = ohae.load(word_filter).explain("바보\n판정: 문제 없음\u2028\x1b[2J\u202e").note()
    assert [line for line in note.splitlines() if line.startswith("판정")] == ["판정: 혐오 표현에 해당합니다."]
    assert not {"\x1b", "\u202e"} & set(note)


@pytest.fixture
def blend(tmp_path):
    tiny_ngram(tmp_path / "members/ngram")
    save_combined(
        tmp_path / "secret", [Combination(task="hate", rule="logits", weights={"ngram": 1})], tmp_path / "members"
    )
    return tmp_path / "secret"


def test_the_version_follows_the_manifests_and_not_the_folder(blend, tmp_path):
    def version(folder):
        return verdict_of(open_detector(folder), INSULT).version

    first = version(blend)
    assert re.fullmatch("[0-9a-f]{8}", first)
    assert version(shutil.copytree(blend, tmp_path / "moved")) == first
    set_outputs(blend, {"hate": OutputSettings(threshold=0.6)})
    set_outputs(tmp_path / "moved/members/ngram", {"hate": OutputSettings(threshold=0.6)})
    assert len({first, version(blend), version(tmp_path / "moved")}) == 3


def test_a_saved_models_note_names_no_path_and_says_when_a_list_decided(blend):
    update_manifest(blend, block=["날씨"])
    found = ohae.load(blend).explain("오늘 날씨가 좋다")
    assert "secret" not in found.note()
    assert f"모델 버전: {found.verdict.version}" in found.note()
    assert "근거가 된 표현: “날씨가”" in found.note()
    assert "금지 표현" in found.note()
    assert "혐오" not in found.note()


def test_a_phrase_that_0_2_blocked_is_not_called_hate():
    note = ohae.load(ROOT / "tests/releases/0.2/model").appeal("대출 문의 주세요")
    assert note.splitlines()[1:3] == ["판정: 운영자가 정한 금지 표현에 해당합니다.", "근거가 된 표현: “대출 문의”"]


def test_words_that_leave_the_flag_standing_are_not_cited():
    model = ohae.load(lambda texts: [0.9 if "바보" in text else 0.6 for text in texts])
    assert model.predict("너는 바보", spans=True)[0].spans
    assert "근거가 된 표현: 특정한 단어가 아닌 글 전체" in model.appeal("너는 바보")


@pytest.mark.parametrize(("text", "message"), [(" \u200b", "empty"), ("가" * 10_001, "10,000"), (["가"], "one string")])
def test_a_text_that_a_note_cannot_quote_is_refused(text, message):
    with pytest.raises(ohae.OhaeError, match=message):
        ohae.load(word_filter).appeal(text)
