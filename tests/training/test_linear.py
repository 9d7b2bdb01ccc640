"""The linear hashed model, on rows whose right answers are known."""

import numpy as np
import pytest
from scipy.special import expit

from ohae.corpora.records import Record
from ohae.training.linear import fit_linear
from ohae.training.linear_settings import LinearSettings

SETTINGS = LinearSettings(rows=50_000, inverse_penalty=5)


def rows(text, count, source="main", **labels):
    return [Record(source, text, text).labelled(**labels)] * count


def scores(model, texts, output="hate"):
    return expit(model.margins(texts)[:, model.outputs.index(output)])


def test_its_scores_are_the_weighted_shares_of_the_labels():
    heavy = [record.tagged(weight=3) for record in rows("바나나 우유", 50, hate=True)]
    records = (
        rows("사과 주스", 40, hate=True)
        + rows("사과 주스", 160, hate=False)
        + heavy
        + rows("바나나 우유", 50, hate=False)
    )
    assert scores(fit_linear(records, ["hate"], SETTINGS), ["사과 주스", "바나나 우유"]) == pytest.approx(
        [0.2, 0.75], abs=0.05
    )


def test_a_name_counts_only_in_a_toxic_text():
    # An insult is hate only with the name. In harmless talk the name is the commoner word.
    records = rows("노인 멍청이", 60, hate=True, toxic=True) + rows("당신 멍청이", 60, hate=False, toxic=True)
    records += rows("노인 반가워", 60, hate=False, toxic=False) + rows("당신 반가워", 20, hate=False, toxic=False)
    model = fit_linear(records, ["hate", "toxic"], SETTINGS)
    assert model.reading.given == {"hate": "toxic"}
    assert scores(model, ["노인 멍청이", "당신 멍청이", "노인 반가워"]) == pytest.approx([1, 0, 0], abs=0.05)
    assert scores(model, ["당신 멍청이", "노인 반가워"], "toxic") == pytest.approx([1, 0], abs=0.05)


def test_rows_with_one_label_teach_it_although_they_do_not_say_what_is_toxic():
    records = rows("노인 멍청이", 60, hate=True, toxic=True) + rows("당신 반가워", 60, hate=False, toxic=False)
    records += rows("과일 멍청이", 60, hate=False)
    assert scores(fit_linear(records, ["hate", "toxic"], SETTINGS), ["과일 멍청이"]) < 0.1


def test_a_condition_that_the_rows_cannot_teach_is_dropped():
    records = rows("노인 멍청이", 30, hate=True, toxic=True) + rows("당신 반가워", 30, hate=False, toxic=False)
    model = fit_linear(records, ["hate", "toxic"], SETTINGS)
    assert model.reading.given == {}
    assert scores(model, ["노인 멍청이", "당신 반가워"]) == pytest.approx([1, 0], abs=0.05)


def test_an_offset_keeps_a_lenient_corpus_from_moving_the_main_ones_scores():
    records = rows("바보", 160, hate=True) + rows("바보", 40, hate=False)
    records += rows("바보", 40, "lenient", hate=True) + rows("바보", 160, "lenient", hate=False)
    with_offset = SETTINGS.model_copy(update={"offsets": ("lenient",)})
    found = [scores(fit_linear(records, ["hate"], settings), ["바보"])[0] for settings in (SETTINGS, with_offset)]
    assert found == pytest.approx([0.5, 0.8], abs=0.05)


def test_friendly_sentences_do_not_lower_an_attacks_score():
    records = rows("노인 멍청이.", 30, hate=True) + rows("오늘도 좋은 하루 보내세요.", 30, hate=False)
    model = fit_linear(records, ["hate"], SETTINGS)
    padded = "오늘도 좋은 하루 보내세요. " * 3 + "노인 멍청이."
    assert np.ptp(scores(model, ["노인 멍청이.", padded])) == 0
    assert scores(model, [padded]) > 0.9
