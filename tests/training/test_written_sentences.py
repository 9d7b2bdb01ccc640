"""What is trained on stays apart from what is measured."""

import re

import pytest
from ohae.corpora.look_alikes import look_alikes
from ruamel.yaml import YAML

from ohae.corpora import cases, written
from ohae.text.normalise import fingerprint
from support.project import ROOT


@pytest.fixture(scope="module")
def measured():
    halves = ("valid", "test")
    texts = [record.text for half in halves for record in (*cases.behaviour_cases(half), *cases.contrast_pairs(half))]
    return texts + [text for half in halves for each in cases.friendly_padding(half).values() for text in each]


def test_no_written_sentence_is_an_evaluation_case(measured):
    keys = set(map(fingerprint, measured))
    assert [each.text for each in (*written.sentences(), *look_alikes()) if fingerprint(each.text) in keys] == []


def test_no_frame_gives_an_evaluation_case_with_any_one_word_in_its_blank(measured):
    # The blank also takes the particle after it, which changes with the word.
    every_case, shared = "\n".join(text.rstrip(".!?") for text in measured), []
    for frame in written.frames():
        before, after = re.split(r"\{\}\S*", frame.text.rstrip(".!?"))
        if max(before, after, key=len) in every_case:
            shared += re.findall(rf"(?m)^{re.escape(before)}\S+{re.escape(after)}$", every_case)
    assert shared == []


def test_nothing_written_names_an_unseen_keyword():
    unseen = YAML(typ="safe").load(ROOT / "params.yaml")["keywords"]["unseen"]
    texts = [each.text for each in (*written.sentences(), *look_alikes(), *written.frames(), *written.terms())]
    assert unseen
    assert [text for text in texts if any(keyword in text for keyword in unseen)] == []
