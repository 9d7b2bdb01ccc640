"""The arithmetic of combining, on values worked by hand."""

import numpy as np
import pytest

from ohae.models.combined import Combination, Informant
from ohae.papers.ensembles.fitting import computed_factors, fit_strength, hand_set_factors


def members(**probabilities):
    return {name: {"hate": np.log(rows)} for name, rows in probabilities.items()}


def test_probabilities_are_averaged_whatever_the_offset_of_the_logits():
    logits = members(a=[[0.8, 0.1, 0.1]], b=[[0.2, 0.7, 0.1]])
    logits["a"]["hate"] += 50
    combination = Combination(task="hate", rule="probabilities", weights={"a": 0.25, "b": 0.75})
    np.testing.assert_allclose(np.exp(combination.logits(logits)), [[0.35, 0.55, 0.1]])


def test_averaged_logits_give_the_geometric_mean():
    combination = Combination(task="hate", rule="logits", weights={"a": 0.5, "b": 0.5})
    logits = combination.logits(members(a=[[0.8, 0.1, 0.1]], b=[[0.2, 0.4, 0.4]]))
    np.testing.assert_allclose(np.exp(logits), [[0.4, 0.2, 0.2]])


@pytest.mark.parametrize(
    ("rows", "winner"),
    [
        ([[0.98, 0.01, 0.01], [0.3, 0.4, 0.3], [0.3, 0.4, 0.3]], 1),  # Two votes beat a confident one.
        ([[0.5, 0.2, 0.3], [0.05, 0.05, 0.9]], 2),  # A tie goes to the higher mean probability,
        ([[0.6, 0.39, 0.01], [0.01, 0.44, 0.55]], 0),  # but only among the tied classes,
        ([[0.25, 0.25, 0.5], [0.25, 0.5, 0.25]], 1),  # and then to the first of them.
    ],
)
def test_vote(rows, winner):
    logits = members(**{name: [row] for name, row in zip("abc", rows, strict=False)})
    vote = Combination(task="hate", rule="vote", weights=dict.fromkeys(logits, 1 / len(rows)))
    assert vote.predict(logits).tolist() == [winner]


def test_the_informants_prediction_picks_the_factors():
    logits = members(a=[[0.5, 0.3, 0.2]] * 2) | {"g": {"gender": np.array([[1.0, 0.0], [0.0, 1.0]])}}
    gender = Combination(task="gender", rule="probabilities", weights={"g": 1})
    informant = Informant(combination=gender, factors=[[1, 1, 0], [0.04, 1, 0.25]], strength=0.5)
    informed = Combination(task="hate", rule="probabilities", weights={"a": 1, "unused": 0}, informant=informant)
    assert informed.members == ["a", "g"]
    assert np.isfinite(informed.logits(logits)).all()
    np.testing.assert_allclose(np.exp(informed.logits(logits)), [[0.5, 0.3, 0], [0.1, 0.3, 0.1]], atol=1e-12)


def test_factors():
    assert computed_factors(np.array([[5, 0, 2], [0, 0, 0]]), 1).tolist() == [[0.6, 0.1, 0.3], [1 / 3] * 3]
    assert hand_set_factors({"true": {"none": 0.1}}, "gender", "bias").tolist() == [[1, 1, 1], [0.1, 1, 1]]


def test_the_weakest_strength_that_is_best_is_fitted():
    # Factors of 1 to 4 overturn odds of 1.5 from strength 0.29, and odds of 3 from 0.79.
    logits, factors = np.log([[0.6, 0.4], [0.75, 0.25]]), np.array([[0.2, 0.8]])
    assert fit_strength(logits, np.array([0, 0]), factors, np.array([1, 0]), [1, 0.75, 0.5, 0.25, 0]) == 0.5


def test_a_negative_weight_is_refused():
    with pytest.raises(ValueError, match="negative weight for b"):
        Combination(task="hate", rule="probabilities", weights={"a": 2, "b": -1})
