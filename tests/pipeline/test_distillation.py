from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record
from ohae.models.levels import OutputSettings
from ohae.models.scores import Scores
from ohae.pipeline.distillation import harmless_texts, inherited_table, soft_targets, transfer_texts
from ohae.pipeline.release_settings import PackagedSettings
from ohae.training.linear import fit_linear
from ohae.training.linear_settings import LinearSettings
from ohae.training.mitigation import Resources


def row(text, **tags):
    return Record("toy", text, text, tags)


def test_a_target_is_the_calibrated_score_moved_towards_any_label_by_the_rows_weight():
    records = [row("가"), row("나").labelled(hate=True), row("다", weight=0.5).labelled(hate=True, toxic=False)]
    records.append(row("라", weight=4).labelled(hate=False))
    logits = dict.fromkeys(["hate", "toxic"], np.full(4, logit(0.2)))
    teacher = Scores((), logits, {"toxic": OutputSettings(intercept=-logit(0.2))})
    expected = [[0.2, 0.5], [0.6, 0.5], [0.4, 0.375], [0.1, 0.5]]
    assert soft_targets(records, teacher, 0.5, 1) == pytest.approx(np.array(expected))


def test_a_temperature_of_a_half_squares_the_odds_before_the_label_is_mixed_in():
    teacher = Scores((), {"hate": np.log([3, 0.5])})
    targets = soft_targets([row("가"), row("나").labelled(hate=True)], teacher, 0.5, 0.5)
    assert targets == pytest.approx(np.array([[0.9], [0.6]]))


def test_the_student_reads_the_releases_rows_and_the_asked_amounts_of_further_text_each_once():
    own = row("댓글 0").labelled(hate=True)
    domains = {name: [row(f"{name} {n}") for n in range(9)] for name in ("news", "petition")}
    resources = Resources(
        KeywordLists(lists={}, exceptions={}), domains, {"unlabelled": [row(f"댓글 {n}") for n in range(3)]}
    )
    texts = transfer_texts([own, own], resources, PackagedSettings(unlabelled=9, pool={"news": 4}))
    assert texts[0] == own
    assert [record.text.split()[0] for record in texts] == ["댓글"] * 3 + ["news"] * 4


def test_a_sentence_that_the_release_scores_is_not_also_taught_as_harmless():
    pool = [row(f"뉴스 {n}") for n in range(9)]
    resources = Resources(KeywordLists(lists={}, exceptions={}), {"news": pool, "petition": [row("청원")]}, {})
    assert len(harmless_texts(pool[:7], resources, PackagedSettings(harmless={"news": 1}))) == 1
    found = harmless_texts(pool[:7], resources, PackagedSettings(harmless={"news": 5}))
    assert sorted(record.text for record in found) == ["뉴스 7", "뉴스 8"]


def test_a_pool_sentence_is_also_taught_as_harmless_with_a_keyword_in_it():
    pool = [row("친구가 이사를 왔다"), row("비가 온다")]
    resources = Resources(KeywordLists(lists={"identity": ["난민"]}, exceptions={}), {"news": pool}, {})
    swap_in = {"amounts": {"news": 5}, "slots": {"people": {"keywords": ["난민"], "replaces": ["친구"]}}}
    found = harmless_texts(pool[:1], resources, PackagedSettings(harmless={"news": 5}, harmless_swap_in=swap_in))
    assert [record.text for record in found] == ["비가 온다", "난민이 이사를 왔다"]


def test_a_source_may_have_its_own_share_of_the_label():
    records = [Record(source, "1", "가").labelled(hate=True) for source in ("written", "other")]
    teacher = Scores(("1", "2"), {"hate": np.zeros(2)})
    assert soft_targets(records, teacher, 0.2, 1, {"written": 0.8}).ravel() == pytest.approx([0.9, 0.6])


def test_no_pool_sentence_with_an_unseen_keyword_is_learnt_from():
    resources = Resources(
        KeywordLists(lists={}, exceptions={}, unseen=["몽골"]), {"news": [row("몽골에 간다"), row("집에 간다")]}
    )
    settings = PackagedSettings(harmless={"news": 5}, pool={"news": 5})
    resources = replace(resources, corpora={"unlabelled": []})
    assert [r.text for r in harmless_texts([], resources, settings)] == ["집에 간다"]
    assert [r.text for r in transfer_texts([], resources, settings)] == ["집에 간다"]


def test_the_student_inherits_the_linear_members_weights_for_hate_and_toxic_alone(tmp_path):
    assert inherited_table(tmp_path) is None

    outputs = ["hate", "toxic", "gender"]
    rows = [row(text).labelled(**dict.fromkeys(outputs, text == "사과")) for text in ["사과", "바나나"] * 4]
    member = fit_linear(rows, outputs, LinearSettings(rows=20_000))
    member.save(tmp_path / "members/ngram")
    inherited = inherited_table(tmp_path)
    assert inherited.any()
    assert np.array_equal(inherited, member.network.table[:, :2])
