"""Cross-validation inside valid."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

from ohae.corpora.tasks import CLASSES, class_indices
from ohae.errors import OhaeError
from ohae.papers.ensembles.selection import held_out_rows, select_ensemble
from ohae.papers.ensembles.settings import EnsembleSettings


def logits_on(records, **skills):
    rng = np.random.default_rng(0)
    truth = {task: np.eye(len(CLASSES[task]))[class_indices(records, task)] for task in ("gender", "bias", "hate")}
    return {
        member: {task: skill * one_hot + rng.normal(size=one_hot.shape) for task, one_hot in truth.items()}
        for member, skill in skills.items()
    }


def test_each_row_is_held_out_once_a_repeat_and_strata_are_spread():
    strata = np.array([0] * 10 + [1] * 5 + [2])
    held_out = held_out_rows(strata, folds=5, repeats=2, seed=0)
    assert (held_out.sum(axis=1) == 1).all()
    assert (held_out[..., strata == 0].sum(axis=-1) == 2).all() and (held_out[..., strata == 1].sum(axis=-1) == 1).all()
    assert (held_out[0] != held_out[1]).any()
    assert (held_out == held_out_rows(strata, 5, 2, 0)).all()


def test_a_set_too_small_to_stratify_is_still_split():
    assert (held_out_rows(np.arange(3), folds=5, repeats=2, seed=0).sum(axis=(0, 1)) == 2).all()


def test_shrinking_keeps_the_strength_that_cross_validates_best(ensemble_params, labelled_rows):
    rows = labelled_rows(90)
    logits = logits_on(rows, a=0.6, b=0.6, c=0.6, d=0.6)

    def methods(*shrinkages):
        changes = {"shrinkages": shrinkages, "tasks": {"hate": {"members": list(logits)}}}
        return select_ensemble("hate", EnsembleSettings(**ensemble_params | changes), rows, rows, logits).methods

    alone, both = {s: methods(s)["shrunk"].cross_validated for s in (0.1, 0.9)}, methods(0.1, 0.9)
    best = max(alone, key=alone.get)
    assert alone[0.1] != alone[0.9]
    assert (both["shrunk"].shrinkage, both["shrunk"].cross_validated) == (best, alone[best])
    searched = both["weighted"].combination.weights
    expected = {member: (1 - best) * searched.get(member, 0) + best / 4 for member in logits}
    assert both["shrunk"].combination.weights == pytest.approx(expected)
    assert "shrunk" not in methods()


def test_a_tie_goes_to_the_simplest_method(ensemble_params, labelled_rows):
    rows = labelled_rows(30)
    logits = logits_on(rows, keen=50, plain=50, dull=50)
    selection = select_ensemble("hate", EnsembleSettings(**ensemble_params), rows, rows, logits)
    assert {method.cross_validated for method in selection.methods.values()} == {1}
    assert (selection.selected, selection.best_member) == ("best_single", "plain")
    assert selection.headline["label_distribution"] == "label_distribution_hand_set"


def test_weights_that_only_fit_noise_are_not_selected(ensemble_params, labelled_rows):
    rows = labelled_rows(90)
    logits = logits_on(rows, a=0.6, b=0.6, c=0.6, d=0.6)
    settings = EnsembleSettings(**ensemble_params | {"steps": 20, "tasks": {"hate": {"members": list(logits)}}})
    selection = select_ensemble("hate", settings, rows, rows, logits)
    weighted, equal = selection.methods["weighted"], selection.methods["equal"]
    assert weighted.valid > equal.valid > weighted.cross_validated
    assert selection.selected != "weighted"


def test_best_single_is_chosen_anew_without_each_held_out_row(ensemble_params, labelled_rows):
    rows = labelled_rows(21)
    logits, labels = logits_on(rows, a=0.5, b=0.5, c=0.5), class_indices(rows, "hate")
    predictions = [member["hate"].argmax(axis=1) for member in logits.values()]
    held_out = [
        max(predictions, key=lambda p: f1_score(np.delete(labels, row), np.delete(p, row), average="macro"))[row]
        for row in range(21)
    ]
    leave_one_out = {"folds": 21, "repeats": 1, "tasks": {"hate": {"members": list(logits)}}}
    selection = select_ensemble("hate", EnsembleSettings(**ensemble_params | leave_one_out), rows, rows, logits)
    assert selection.methods["best_single"].cross_validated == pytest.approx(
        f1_score(labels, held_out, average="macro")
    )


@pytest.mark.parametrize(("informant_skill", "helps"), [(50, True), (0, False)])
def test_only_a_predicted_label_informs(ensemble_params, labelled_rows, informant_skill, helps):
    """True gender labels are at hand both times, and would help both times if they were read."""
    rows = labelled_rows(300)
    logits = logits_on(rows, keen=informant_skill, plain=0.5, dull=0.5)
    ensemble_params["tasks"]["gender"]["members"] = ["keen"]
    methods = select_ensemble("bias", EnsembleSettings(**ensemble_params), rows, rows, logits).methods
    gain = methods["label_distribution_computed"].cross_validated - methods["weighted"].cross_validated
    assert gain > 0.15 if helps else gain < 0.02


@pytest.mark.parametrize("search", ["exact", "fast"])
def test_the_informant_is_its_tasks_selected_ensemble(ensemble_params, labelled_rows, search):
    rows = labelled_rows(60)
    given = (
        EnsembleSettings(**ensemble_params | {"search": search}),
        rows,
        rows,
        logits_on(rows, keen=2, plain=1, dull=1),
    )
    bias, hate = select_ensemble("bias", *given), select_ensemble("hate", *given)
    informant = hate.methods["label_distribution_computed"].combination.informant
    assert informant.combination == bias.methods[bias.selected].combination


def test_weights_fixed_by_hand_replace_the_search(ensemble_params, labelled_rows):
    rows = labelled_rows(2)
    ensemble_params["tasks"]["gender"]["weights"] = {"keen": 1, "plain": 3}
    logits = logits_on(rows, keen=9, plain=0)
    selection = select_ensemble("gender", EnsembleSettings(**ensemble_params), rows, rows, logits)
    assert selection.methods["weighted"].combination.weights == {"keen": 0.25, "plain": 0.75}


def test_a_member_that_does_not_serve_the_task_is_named(ensemble_params, labelled_rows):
    rows = labelled_rows(9)
    logits = logits_on(rows, keen=1, plain=1)
    del logits["keen"]["gender"]
    with pytest.raises(OhaeError, match=r"task gender from keen$"):
        select_ensemble("gender", EnsembleSettings(**ensemble_params), rows, rows, logits)
