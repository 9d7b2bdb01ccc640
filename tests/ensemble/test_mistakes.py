"""A mistake in the settings or the logits is named."""

from dataclasses import replace

import numpy as np
import pytest

from ohae.corpora.tasks import CLASSES
from ohae.errors import OhaeError
from ohae.models.scores import Scores
from ohae.papers.ensembles.comparisons import ComparisonSettings
from ohae.papers.ensembles.scores import aligned_logits
from ohae.papers.ensembles.settings import EnsembleSettings


@pytest.mark.parametrize(
    ("task", "change", "message"),
    [
        ("hate", {"weights": {"plain": 2, "dull": -1}}, "negative weight for dull"),
        ("hate", {"weights": {"ghost": 1}}, "unknown member: ghost"),
        ("hate", {"weights": {}}, "no member any weight"),
        ("hate", {"members": ["dull", "dull"]}, "dull more than once"),
        ("hate", {"members": list("abcdef")}, "tasks.hate: 6 members.*search: fast"),
        ("hate", {"cells": {"none": {"rude": 1}}}, "rude is not a class of hate"),
        ("hate", {"cells": {"none": dict.fromkeys(CLASSES["hate"], 0)}}, "rules out every class"),
        ("hate", {"informed_by": None}, "cells needs informed_by"),
        ("gender", {"informed_by": "hate"}, "circle"),
    ],
)
def test_settings(ensemble_params, task, change, message):
    ensemble_params["tasks"][task] |= change
    with pytest.raises(ValueError, match=message):
        EnsembleSettings(**ensemble_params | {"steps": 100})


def test_an_informing_task_needs_its_own_entry_but_no_task_is_required(ensemble_params):
    del ensemble_params["tasks"]["gender"]
    with pytest.raises(ValueError, match="gender has no entry"):
        EnsembleSettings(**ensemble_params)
    assert EnsembleSettings(**ensemble_params | {"tasks": {}}).tasks == {}


def test_gender_classes_need_no_quotes(ensemble_params):
    ensemble_params["tasks"]["bias"]["cells"] = {True: {"none": 0.5}}
    assert EnsembleSettings(**ensemble_params).of("bias").cells == {"true": {"none": 0.5}}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda s: replace(s, rows=s.rows[:2]), "the 2 rows scored are not the set's 3"),
        (lambda s: replace(s, rows=s.rows[::-1]), "the rows are in another order"),
        (lambda s: replace(s, tasks={"gender": ("true", "false")}), "the classes of gender are true/false"),
        (lambda s: replace(s, logits={"gender": np.full((3, 2), np.nan)}), "some rows lack finite logits"),
    ],
)
def test_members_that_differ_are_named(labelled_rows, spoil, message):
    rows = labelled_rows(3)
    sound = Scores(tuple(row.id for row in rows), {"gender": np.zeros((3, 2))}, tasks={"gender": CLASSES["gender"]})
    with pytest.raises(OhaeError, match=f"^on dev, b, c: {message}"):
        aligned_logits({"a": sound, "b": spoil(sound), "c": spoil(sound)}, rows, "dev")


@pytest.mark.parametrize("change", [{}, {"frozen": True, "dropout": 0}])
def test_a_comparison_changes_exactly_one_setting(change):
    with pytest.raises(ValueError, match="exactly one setting"):
        ComparisonSettings(rows={"row": {"reference": "base", "change": change}})


def test_references_are_followed_to_a_member():
    references = {"a": "base", "b": "a", "lost": "ghost", "loop": "loop"}
    rows = {name: {"reference": reference, "change": {"head": name}} for name, reference in references.items()}
    settings = ComparisonSettings(rows=rows | {"c": {"reference": "b", "change": {"frozen": True}}})
    assert settings.resolve("c", ["base"]) == ("base", {"head": "b", "frozen": True})
    for name, message in {"lost": "ghost is neither", "loop": "circle", "base": "name of a member"}.items():
        with pytest.raises(OhaeError, match=message):
            settings.resolve(name, ["base"])
