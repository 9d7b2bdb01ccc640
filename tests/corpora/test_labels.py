"""The model-made labels, and the traffic that is drawn with them."""

import re
from pathlib import Path

import pytest

from ohae.corpora import labels
from ohae.corpora.labels.agreement import agreement
from ohae.corpora.records import Record
from ohae.corpora.sets.traffic import TrafficSettings, traffic_set


def test_the_files_hold_only_ids_and_labels_of_the_guides_grammar():
    paths = list(Path(labels.__file__).parent.glob("*.tsv"))
    rows = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()[1:]]
    assert len(rows) > 100_000
    assert [row for row in rows if not re.fullmatch(r"[0-9a-f]{16}\t\d\d[pvxsgqaorfkbd]*", row)] == []


def test_an_id_ignores_spacing_case_width_and_punctuation():
    assert labels.label_id("Ａb 가, 나!") == labels.label_id("ab가나") != labels.label_id("ab가다")


def test_a_grade_never_replaces_peoples_labels():
    assert Record("s", "1", "가").labelled(toxic=False).graded("90").labels == {"toxic": False}


def test_agreement_is_the_auc_of_a_grade_against_peoples_labels():
    graded = [("90", True), ("40", True), ("50", False), ("00", False)]
    rows = [Record("s", "1", "가").labelled(toxic=toxic).graded(grade) for grade, toxic in graded]
    assert agreement([*rows, Record("s", "2", "나")]) == {"s": pytest.approx({"rows": 4, "toxic_auc": 0.75})}


def test_a_sites_own_traffic_is_a_kind_of_its_own_and_chat_is_also_joined():
    offered = {name: [Record(name, "1", f"{name}{n}") for n in range(40)] for name in ("conversation", "forum")}
    drawn = traffic_set(offered, "valid", TrafficSettings(joined=5))
    words = {record.tags["kind"]: len(record.text.split()) for record in drawn}
    assert words == {"chat": 1, "forum": 1, "ten": 10, "thirty": 30}
    assert not any(any(record.labels.values()) for record in drawn)
