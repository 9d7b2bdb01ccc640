"""Models from elsewhere score in the tables as they do for their users."""

import pytest
from scipy.special import expit

import ohae
from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.pipeline.compared import ComparedModel
from support.project import ROOT

TEXTS = ["이 병신아", "오늘 날씨가 맑다", "SPAM 문의"]


def scores(**settings):
    return ComparedModel(**settings).scoring()([Record("s", "d", text) for text in TEXTS])


def test_a_word_list_and_a_filter_flag_their_words(tmp_path):
    (tmp_path / "words.txt").write_text("spam\n", encoding="utf-8")
    assert (scores(words=tmp_path / "words.txt").margins() > 0).tolist() == [False, False, True]
    assert (scores(function="korcen.korcen:check").margins() > 0).tolist() == [True, False, False]


def test_a_saved_model_keeps_its_calibration_and_threshold():
    model = ohae.load(folder := str(ROOT / "tests/releases/0.2/by_sentence"))
    found = scores(model=folder)
    assert expit(found.margins()) == pytest.approx([row.score for row in model.predict(TEXTS)])
    assert found.outputs["hate"].threshold == model.threshold


def test_a_function_that_cannot_be_imported_is_named():
    with pytest.raises(OhaeError, match="cannot import absent:check"):
        scores(function="absent:check")
