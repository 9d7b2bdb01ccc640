"""Both searches, against plain depth-first search and scikit-learn's F1."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.metrics import f1_score

from ohae.errors import OhaeError
from ohae.papers.ensembles.search import WeightScorer, exact_search, fast_search, fast_search_shortfall, weight_profiles


def noisy_members(members, rows, classes=3, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=rows)
    return softmax(np.eye(classes)[labels] + rng.normal(size=(members, rows, classes)), axis=-1), labels


def predict(weights, scores):
    return sum(weight * member for weight, member in zip(weights, scores, strict=True)).argmax(axis=1)


def sklearn_f1(weights, scores, labels):
    return f1_score(labels, predict(weights, scores), labels=range(scores.shape[-1]), average="macro", zero_division=0)


def depth_first(members, steps):
    if members == 1:
        yield [steps]
        return
    for share in range(steps + 1):
        for rest in depth_first(members - 1, steps - share):
            yield [share, *rest]


def plain_search(scores, labels, steps):
    """In exact fractions, so a tie is a tie; `max` keeps the first."""

    def summed_f1(weights):
        predicted, truth = predict(weights, scores).tolist(), labels.tolist()
        hits = [guess for guess, label in zip(predicted, truth, strict=True) if guess == label]
        return sum(Fraction(2 * hits.count(c), predicted.count(c) + truth.count(c)) for c in set(hits))

    return max(([share / steps for share in shares] for shares in depth_first(len(scores), steps)), key=summed_f1)


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(
    members=st.integers(1, 4),
    rows=st.sampled_from([1, 5, 20, 64, 150]),
    classes=st.integers(2, 3),
    steps=st.integers(1, 10),
    chunk=st.sampled_from([1, 7, 1024]),
    coarse=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_exact_search_finds_the_depth_first_optimum(members, rows, classes, steps, chunk, coarse, seed):
    scores, labels = noisy_members(members, rows, classes, seed)
    if coarse:  # Makes classes tie within a row, as well as weights tie in F1.
        scores = scores.round(1)
    subsets = np.vstack([np.ones(rows, dtype=bool), np.random.default_rng(seed).random(rows) < 0.7])
    found = exact_search(scores, labels, steps, subsets, chunk)
    assert found.tolist() == [plain_search(scores[:, subset], labels[subset], steps) for subset in subsets]


def test_exact_search_on_the_papers_grid():
    scores, labels = noisy_members(3, 80)
    assert exact_search(scores, labels, 100)[0].tolist() == plain_search(scores, labels, 100)


def test_only_a_narrow_band_of_weights_gets_both_rows_right():
    # The first row needs the first weight above 0.365, and the second needs it below 0.375.
    first_class = np.array([[0.5635, 0.5625], [0.4635, 0.4625]])
    scores = np.stack([first_class, 1 - first_class], axis=-1)
    assert exact_search(scores, np.array([0, 1]), 100).tolist() == [[0.37, 0.63]]


def test_scorer_agrees_with_scikit_learn():
    scores, labels = noisy_members(3, 300)
    weights = np.random.default_rng(1).dirichlet(np.ones(3), 8)
    subsets = np.array([labels >= 0, labels != 2])
    expected = [[sklearn_f1(vector, scores[:, rows], labels[rows]) for vector in weights] for rows in subsets]
    np.testing.assert_allclose(WeightScorer(scores, labels, subsets)(weights), expected)


def test_a_grid_too_large_is_refused_naming_the_fast_search():
    with pytest.raises(OhaeError, match=r"96,560,646 points.*search: fast"):
        exact_search(*noisy_members(6, 5), 100)


@pytest.mark.parametrize("members", [1, 12])
def test_fast_search_stays_on_the_grid_and_is_no_worse_than_any_member(members):
    scores, labels = noisy_members(members, 120)
    [weights] = fast_search(scores, labels, 100, seed=0)
    assert weights.min() >= 0 and weights.sum() == pytest.approx(1)
    np.testing.assert_allclose(weights, weights.round(2))
    assert sklearn_f1(weights, scores, labels) >= max(sklearn_f1(alone, scores, labels) for alone in np.eye(members))
    assert fast_search(scores, labels, 100, seed=0).tolist() == [weights.tolist()]


def test_fast_search_ignores_the_labels_outside_a_subset():
    scores, labels = noisy_members(5, 90)
    rows = np.arange(90) < 60
    found = fast_search(scores, labels, 100, 0, rows[None])
    assert found.tolist() == fast_search(scores[:, rows], labels[rows], 100, 0).tolist()


def test_shortfall_is_small_and_only_reported_for_up_to_four_members():
    scores, labels = noisy_members(5, 120)
    searches = fast_search_shortfall(scores[:4], labels, 50, 0)
    assert searches["fast"] == pytest.approx(sklearn_f1(fast_search(scores[:4], labels, 50, 0)[0], scores[:4], labels))
    assert searches["shortfall"] == pytest.approx(searches["exact"] - searches["fast"])
    assert searches["shortfall"] < 0.01
    assert fast_search_shortfall(scores, labels, 50, 0) is None


def test_a_profile_keeps_the_other_members_in_proportion():
    scores, labels = noisy_members(3, 100)
    profile = weight_profiles(scores, labels, np.array([0.2, 0.2, 0.6]), np.array([0, 0.5, 1]))[0]
    expected = [sklearn_f1(weights, scores, labels) for weights in ([0, 0.25, 0.75], [0.5, 0.125, 0.375], [1, 0, 0])]
    np.testing.assert_allclose(profile, expected)
