"""Flags and actions, and the levels that saved models keep."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import ohae
from ohae.models.levels import Decider, OutputSettings
from ohae.models.saved import read_manifest, set_outputs, update_manifest
from support.hashed import random_hashed

RELEASES = Path(__file__).parents[1] / "releases"
OUTPUTS = ("hate", "toxic", "threat", "religion", "self_harm", "spam")
LEVELS = OutputSettings(threshold=0.5, review_threshold=0.3, hide_threshold=0.9)


def decided(scores, chosen="hate", levels=LEVELS):
    [found] = Decider(dict.fromkeys(OUTPUTS, levels), chosen)(np.array([[scores.get(name, 0) for name in OUTPUTS]]))
    return list(found.flags), found.action


@pytest.mark.parametrize(
    ("scores", "flags", "action"),
    [
        ({"toxic": 0.29}, [], "keep"),
        ({"toxic": 0.3}, [], "review"),
        ({"toxic": 0.5}, ["toxic"], "review"),
        ({"spam": 0.9}, ["spam"], "hide"),
        ({"toxic": 0.5, "threat": 0.9}, ["toxic", "threat"], "hide"),
        ({"threat": 1, "religion": 1}, [], "keep"),
        ({"toxic": 0.5, "religion": 1}, ["toxic"], "review"),
        ({"hate": 0.5, "religion": 0.5}, ["hate", "toxic", "religion"], "review"),
        ({"self_harm": 1}, ["self_harm"], "review"),
        ({"self_harm": 1, "toxic": 1}, ["toxic", "self_harm"], "hide"),
    ],
)
def test_flags_need_their_parents_and_the_action_weighs_every_output(scores, flags, action):
    assert decided(scores) == (flags, action)


def test_only_the_chosen_output_brings_its_ancestors():
    assert decided({"hate": 1, "religion": 1}, "toxic") == ([], "keep")
    assert decided({"religion": 0.6}, "religion") == (["hate", "toxic", "religion"], "review")


def test_nothing_is_hidden_without_a_level_for_it():
    assert decided({"toxic": 1}, levels=OutputSettings()) == (["toxic"], "review")


def test_another_threshold_moves_a_level_that_was_the_threshold_and_no_other():
    assert LEVELS.at(0.2) == OutputSettings(threshold=0.2, review_threshold=0.2, hide_threshold=0.9)
    assert decided({"toxic": 0.92}, levels=LEVELS.at(0.95)) == ([], "review")
    assert OutputSettings(review_threshold=0.3, hide_threshold=0.5).at(0.4).hide_threshold == 0.4


@pytest.mark.parametrize("name", ["0.1/model", "0.2/model", "0.2/corrected", "0.2/exported"])
def test_an_earlier_model_saved_again_in_this_format_answers_as_it_did(tmp_path, name):
    texts = ["우리 동네 친구 멍청이", "뿌꾸족 또 왔네", "대출 문의 주세요", "여자 배구"]
    copy = shutil.copytree(RELEASES / name, tmp_path / "copy")
    for manifest in copy.rglob("ohae.json"):
        update_manifest(manifest.parent)
    stored = (copy / "ohae.json").read_text(encoding="utf-8")
    assert json.loads(stored)["format_version"] == 3 and "binary" not in stored
    before, after = ([row.as_dict() for row in ohae.load(each).predict(texts)] for each in (RELEASES / name, copy))
    assert after == before


def test_a_models_own_outputs_keep_their_names_order_and_levels(tmp_path):
    random_hashed(["spam", "binary_code"]).save(tmp_path)
    set_outputs(tmp_path, {"spam": LEVELS})
    assert list(read_manifest(tmp_path).outputs.items()) == [("spam", LEVELS), ("binary_code", OutputSettings())]
    assert ohae.load(tmp_path).predict("대출")[0].label in ("spam", "not_spam")
