"""What is trained on stays apart from what is measured."""

import re

import pytest
from ruamel.yaml import YAML

from ohae.corpora import cases, written
from ohae.corpora.keywords import KeywordLists
from ohae.corpora.tsv import packaged_rows
from ohae.text.normalise import fingerprint
from ohae.training.mitigation import Resources, mitigated_rows
from ohae.training.mitigations.written import Written
from support.project import ROOT


@pytest.fixture(scope="module")
def measured():
    halves = ("valid", "test")
    texts = [record.text for half in halves for record in (*cases.behaviour_cases(half), *cases.contrast_pairs(half))]
    return texts + [text for half in halves for each in cases.friendly_padding(half).values() for text in each]


def test_no_written_sentence_is_an_evaluation_case(measured):
    examples = [row["text"] for row in packaged_rows(ROOT / "tests/cases/traffic.tsv")]
    keys = set(map(fingerprint, measured + examples))
    assert [each.text for each in written.sentences() if fingerprint(each.text) in keys] == []


def test_no_frame_gives_an_evaluation_case_with_any_one_word_in_its_blank(measured):
    # The blank also takes the particle after it, which changes with the word.
    every_case, shared = "\n".join(text.rstrip(".!?") for text in measured), []
    for frame in written.frames():
        before, after = re.split(r"\{\}\S*", frame.text.rstrip(".!?"))
        if max(before, after, key=len) in every_case:
            shared += re.findall(rf"(?m)^{re.escape(before)}\S+{re.escape(after)}$", every_case)
    assert shared == []


def test_no_written_row_that_trains_names_an_unseen_keyword():
    unseen = YAML(typ="safe").load(ROOT / "params.yaml")["keywords"]["unseen"]
    resources = Resources(KeywordLists(lists={}, exceptions={}, unseen=unseen))
    rows = mitigated_rows([], {"written": Written(fills=1)}, resources)
    assert unseen and len(rows) > 20_000
    assert [row.text for row in rows if any(keyword in row.text for keyword in unseen)] == []
