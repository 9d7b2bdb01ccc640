"""A member that starts from graded labels, in a project where only those labels know the test's words."""

from types import SimpleNamespace

import numpy as np
import pytest

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record, write_records
from ohae.errors import OhaeError
from ohae.files import write_json
from ohae.models.loading import load_scorer
from ohae.pipeline import graded_member, layout, recipes
from ohae.pipeline.release_settings import GradedMemberSettings
from ohae.training.adapted import fit_adapted

SETTINGS = GradedMemberSettings(
    start={
        "recipe": {"graded": {}},
        "model": {"wide_rows": 20000, "rows": 5000, "dimension": 8, "channels": 8, "epochs": 4, "batch_size": 16},
    },
    grades_from=["other"],
    head={"shortest": 2, "longest": 3, "min_texts": 2, "inverse_penalty": 1, "balanced": False}
    | {"score_scale": 0.3, "balance": 0.5},
)
KINDS = {
    "00": ({"gender": "false", "bias": "none", "hate": "none"}, "사과나무", "바다구경"),
    "60": ({"gender": "false", "bias": "others", "hate": "offensive"}, "꼬질꼬질", "퉤퉤퉤흥"),
    "99g": ({"gender": "true", "bias": "gender", "hate": "hate"}, "뿌셔뿌셔", "쫑알쫑알"),
}
"""By grade: BEEP!'s classes, a word that train has, and one that it lacks."""


def comments(word, start):
    texts = [(f"{words[word]} {start + n}", tags) for tags, *words in KINDS.values() for n in range(20)]
    return [Record("main", text, text, tags) for text, tags in texts]


@pytest.fixture
def graded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(recipes, "_unseen", recipes._unseen.__wrapped__)  # A stage reads each path once.
    for split, rows in {"train": comments(0, 0), "valid": comments(0, 20)}.items():
        write_records(layout.comments(split), rows)
        write_records(layout.task_comments(split), rows)
    KeywordLists(lists={"identity": ["여성"]}, exceptions={}).save(layout.KEYWORDS)
    write_json(layout.PROVENANCE, {"hate_means": "", "credits": {}, "note": ""})
    write_json(layout.CREDITS, {"main": "one", "other": "another"})
    words = [(grade, word) for grade, (_, *both) in KINDS.items() for word in both]
    return [Record("other", "", f"{word} {n}").graded(grade) for grade, word in words for n in range(10, 60)]


def test_it_knows_words_that_only_the_graded_texts_have_and_its_start_sees_no_comment(graded, tmp_path, monkeypatch):
    write_records(layout.GRADED, [*(row.graded("99g") for row in comments(0, 0)), *graded])
    fit, seen = graded_member.fit_packaged, set()
    monkeypatch.setattr(
        graded_member, "fit_packaged", lambda rows, s: seen.update(r.text for r in rows) or fit(rows, s)
    )
    graded_member.fit_graded_member(SETTINGS, [], tmp_path / "member")

    assert seen == {row.text for row in graded} - {row.text for row in comments(0, 0)}
    model = load_scorer((tmp_path / "member").rename(tmp_path / "moved"))
    logits = model.logits([row.text for row in comments(1, 70)])
    assert logits["hate"].argmax(axis=1).tolist() == np.repeat([0, 1, 2], 20).tolist()
    assert model.logits([])["bias"].shape == (0, 3)


@pytest.mark.parametrize(("grades", "right"), [(True, 60), (False, 20)])
def test_the_grades_alone_teach_those_words_to_the_ngrams(graded, grades, right):
    blind = SimpleNamespace(margins=lambda texts, occluded=None: np.zeros((len(texts), 1)))
    model = fit_adapted(blind, graded if grades else [], comments(0, 0), SETTINGS.head)
    predicted = model.logits([row.text.split()[0] for row in comments(1, 70)])["hate"].argmax(axis=1)
    assert (predicted == np.repeat([0, 1, 2], 20)).sum() == right


def test_it_needs_a_text_outside_the_main_corpus(graded, tmp_path):
    write_records(layout.GRADED, [row.graded("00") for row in comments(0, 0)])
    with pytest.raises(OhaeError, match="no labelled text outside the main corpus"):
        graded_member.fit_graded_member(SETTINGS, [], tmp_path / "member")
