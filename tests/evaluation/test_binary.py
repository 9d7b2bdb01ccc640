import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn import metrics

from ohae.metrics import rates as binary
from ohae.metrics.intervals import BootstrapSettings, wilson_interval
from ohae.papers.thesis.description import describe, sentiment_by_class


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10**6), st.integers(4, 40))
def test_every_resample_agrees_with_scikit_learn(seed, rows):
    rng = np.random.default_rng(seed)
    is_hate, scores = np.arange(rows) % 3 == 0, rng.integers(-3, 3, rows).astype(float)
    weights = binary.bootstrap_weights(is_hate, BootstrapSettings(resamples=10, seed=0), rng)
    assert (weights[0] == 1).all()
    assert (weights @ is_hate == is_hate.sum()).all()
    for place in (0, 1, 10):
        y, s = (np.repeat(values, weights[place].astype(int)) for values in (is_hate, scores))
        assert binary.auc(is_hate, scores, weights)[place] == pytest.approx(metrics.roc_auc_score(y, s))
        assert binary.f1(is_hate, scores >= 0, weights)[place] == pytest.approx(metrics.f1_score(y, s >= 0))
        precision = metrics.precision_score(y, s >= 0, zero_division=0)
        assert binary.precision(is_hate, scores >= 0, weights)[place] == pytest.approx(precision)
        _, recalls, thresholds = metrics.roc_curve(y, s, drop_intermediate=False)
        assert binary.threshold_at_recall(is_hate, scores, weights, 0.8)[place] == thresholds[recalls >= 0.8][0]
        alarms = metrics.roc_curve(y, s, drop_intermediate=False)[0]
        flagged = s >= binary.threshold_at_fpr(~is_hate, scores, weights, 0.25)[place]
        assert flagged[~y].mean() == alarms[alarms <= 0.25][-1]
        assert flagged[y].mean() == recalls[alarms <= 0.25][-1]


@pytest.mark.parametrize(("hits", "rows"), [(1, 4), (3, 15), (29, 100)])
def test_wilsons_ends_are_where_the_score_test_rejects(hits, rows):
    found = wilson_interval(hits / rows, rows)
    ends = np.array([found["low"], found["high"]])
    assert (hits / rows - ends) / np.sqrt(ends * (1 - ends) / rows) == pytest.approx([1.96, -1.96], abs=1e-3)


def test_calibration_error_by_hand():
    positive, scores = np.array([True, False, True, False]), np.array([0.52, 0.58, 1.0, 0.2])
    found = binary.calibration_error(positive, scores, np.array([[1.0, 1, 1, 1], [0, 2, 2, 0]]))
    assert found == pytest.approx([(2 * 0.05 + 0 + 0.2) / 4, 2 * 0.58 / 4])


def test_a_large_set_gets_fewer_resamples():
    usual = BootstrapSettings(resamples=1000, seed=0)
    assert [usual.affordable_for(rows).resamples for rows in (3770, 8000, 22_000)] == [1000, 500, 200]


def test_a_description_by_hand():
    found = describe(["밥 먹자 ㅋㅋ", "밥 먹자, 지금!"], rows=5)
    assert found == {"texts": 2, "mean_length": 8, "unigrams": 3, "bigrams": 2}
    negative, hate = [True, True, False, True, False], [True, True, False, False, False]
    expected = {"negative_of_hate": 1, "negative_of_not_hate": 1 / 3, "spearman": spearmanr(negative, hate)[0]}
    assert sentiment_by_class(negative, hate) == pytest.approx(expected)
