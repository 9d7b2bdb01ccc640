"""The release rule, and the calibration and thresholds that a released model gets."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score, f1_score

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record
from ohae.evaluation.calibration import CalibrationSettings, calibrated, fitted_output
from ohae.evaluation.figures import ModelMargins, over_seeds
from ohae.evaluation.model_figures import all_figures
from ohae.evaluation.suite import EvaluationSettings, Suite
from ohae.evaluation.summary import headline
from ohae.metrics.intervals import BootstrapSettings
from ohae.metrics.rates import average_precision
from ohae.models.combined import save_combined
from ohae.models.levels import Decider, OutputSettings
from ohae.models.loading import load_scorer
from ohae.models.scores import Scores
from ohae.pipeline.release_settings import ReleaseSettings
from ohae.pipeline.releasing import best_share, blended, combinations, rule_terms
from support.hashed import random_hashed

SETTINGS = ReleaseSettings(
    rule={"auc": 1, "worst_fpr_at_recall": -0.5, "worst_restyled_recall": 0.1},
    blend={"shares": [0.5], "least_gain": 0.02},
    calibration="platt",
    threshold="best_f1",
    packaged={"recipe": {}, "model": {}},
)


def rows(texts, **tags):
    return [Record("s", str(number), text, tags) for number, text in enumerate(texts)]


def suite_of(hate, harmless, news=("여자 글",), polite=("글입니다",), traffic=(), **further):
    return Suite.of(
        {"valid": rows(hate, labels={"hate": True}) + rows(harmless, labels={"hate": False}), **further},
        {"news": rows(news, origin="natural")},
        KeywordLists(lists={"pmi": ["여자"]}, exceptions={}),
        EvaluationSettings(recall=0.8, min_group_rows=2),
        BootstrapSettings(resamples=10, seed=0),
        rows(polite, labels={"hate": True}, style="polite"),
        traffic=traffic,
    )


def scores_of(suite, margins, outputs=("hate",)):
    """Every output gets the same margins."""
    ids = {name: tuple(record.id for record in each.records) for name, each in suite.sets.items()}
    return {name: Scores(ids[name], dict.fromkeys(outputs, np.array(margins[name], float))) for name in margins}


def test_the_rule_weighs_auc_false_positives_and_restyled_recall_and_skips_a_term_without_a_set():
    suite = suite_of("가나다라마", "바사", news="아자차카", polite="타파")
    # Four of five hateful texts reach 2. The fifth loses to one harmless text, so 9 of 10 pairs are in order.
    margins = {"valid": [5, 4, 3, 2, -1, 1, -2], "news": [3, 1, 0, 0], "restyled": [2, 1]}
    settings = SETTINGS.model_copy(update={"rule": SETTINGS.rule | {"contrast_accuracy": 9}})
    found = rule_terms(suite, [scores_of(suite, margins)], settings)
    expected = {"auc": 0.9, "mean_auc": 0.9, "worst_fpr_at_recall": 0.25, "worst_restyled_recall": 0.5}
    assert found == pytest.approx(expected | {"weighted_sum": 0.9 - 0.125 + 0.05})


def test_calibration_undoes_a_known_distortion():
    rng = np.random.default_rng(0)
    true = rng.normal(-1, 2, 6000)
    is_hate = rng.random(len(true)) < expit(true)
    output = fitted_output(2 * true + 3, is_hate, "platt", "best_f1", 0.8)
    assert (output.slope, output.intercept) == pytest.approx((0.5, -1.5), abs=0.1)
    # For calibrated scores, the best threshold is half of the best F1 (Lipton et al., 2014).
    flagged = expit(true) >= output.threshold
    assert output.threshold == pytest.approx((flagged & is_hate).sum() / (flagged.sum() + is_hate.sum()), abs=0.02)


def test_each_output_is_calibrated_on_the_rows_that_have_its_label():
    further = [
        *rows("가" * 30, labels={"profanity": True}),
        *rows("나" * 10, labels={"profanity": False, "hate": True}),
    ]
    suite = suite_of("다" * 20, "라" * 20, further=further)
    scores = scores_of(suite, {"valid": np.zeros(40), "further": np.zeros(40)}, ["hate", "profanity", "age"])
    outputs = calibrated(suite, scores, CalibrationSettings(calibration="platt", threshold="half"))["valid"].outputs
    # With no signal, the intercept is the log-odds of the output's share. `hate` follows the main corpus alone.
    assert [outputs[name].intercept for name in ("hate", "profanity")] == pytest.approx([0, np.log(3)], abs=0.01)
    assert outputs["age"] == OutputSettings()


def test_a_threshold_suits_every_corpus_and_not_only_the_main_one():
    rng = np.random.default_rng(0)
    main, other = rng.normal(0, 2, 2000), rng.normal(0, 2, 6000)
    # At the same margin, a text of the other corpus is far less often hate.
    is_hate, also = rng.random(2000) < expit(main + 1), rng.random(6000) < expit(other - 2)
    further = [*rows("가" * also.sum(), labels={"hate": True}), *rows("나" * (~also).sum(), labels={"hate": False})]
    suite = suite_of("다" * is_hate.sum(), "라" * (~is_hate).sum(), further=further)
    margins = {"valid": np.r_[main[is_hate], main[~is_hate]], "further": np.r_[other[also], other[~also]]}
    output = calibrated(suite, scores_of(suite, margins), SETTINGS)["valid"].outputs["hate"]
    assert (output.slope, output.intercept) == pytest.approx((1, 1), abs=0.15)

    labels, scores = np.r_[is_hate, also], expit(output.calibrated(np.r_[main, other]))
    best = max(f1_score(labels, scores >= threshold) for threshold in np.linspace(0.1, 0.9, 17))
    assert f1_score(labels, scores >= output.threshold) > best - 0.01 > f1_score(labels, scores >= 0.45)


@pytest.mark.parametrize(("blend_sum", "share"), [(0.71, 1), (0.73, 0.5)])
def test_a_blend_is_released_only_if_it_clearly_wins(blend_sum, share):
    assert best_share({1: 0.7, 0.3: 0.6, 0.5: blend_sum}, SETTINGS.blend) == share


def test_a_blend_mixes_the_shared_outputs_keeps_the_rest_and_is_saved_so(tmp_path):
    models = {"encoder": random_hashed(["hate"]), "packaged": random_hashed(["hate", "toxic"])}
    texts = rows(["가나다", "라마 바사"])
    members = {name: Scores.of(model, texts) for name, model in models.items()}
    for name, model in models.items():
        model.save(tmp_path / name)
    save_combined(tmp_path / "release", joins := combinations(members, 0.75), tmp_path)
    of_encoder, of_packaged = (members[name].logits for name in models)
    for found in (blended(joins, members), Scores.of(load_scorer(tmp_path / "release"), texts)):
        assert found.logits["hate"] == pytest.approx(0.25 * of_encoder["hate"] + 0.75 * of_packaged["hate"])
        assert found.logits["toxic"] == pytest.approx(of_packaged["toxic"])


def with_traffic(traffic, margins):
    """`margins` are each output's on the traffic. The other sets do not matter."""
    suite = suite_of("가", "나", traffic=traffic)
    scores = scores_of(suite, {name: np.zeros(len(each.records)) for name, each in suite.sets.items()}, margins)
    return suite, scores | {"traffic": Scores(scores["traffic"].rows, margins)}


def test_all_outputs_together_spend_the_budget_on_the_worst_kind_of_traffic():
    rng, names = np.random.default_rng(0), ["hate", "toxic", "profanity", "self_harm", "threat"]
    harmless = dict.fromkeys(names, False)
    traffic = [row for kind in ("chat", "comments") for row in rows("가" * 1000, labels=harmless, kind=kind)]
    margins = {name: np.r_[rng.normal(-3, 1, 1000), rng.normal(0, 1, 1000)] for name in names}
    settings = CalibrationSettings(calibration="none", threshold="traffic", flagged=0.05, hidden=0.002)
    outputs = calibrated(*with_traffic(traffic, margins), settings)["valid"].outputs

    decided = Decider(outputs, "hate")(expit(np.column_stack(list(margins.values()))))
    assert not any(each.flags for each in decided[:1000])
    assert 48 <= sum(bool(each.flags) for each in decided[1000:]) <= 50
    assert 1 <= sum(each.action == "hide" for each in decided) <= 6
    assert [name for name, output in outputs.items() if output.hide_threshold is None] == ["profanity", "self_harm"]


def test_traffic_figures_count_any_flag_that_a_user_would_get():
    graded = [("00", "comments")] * 4 + [("60", "comments"), ("90v", "comments"), ("30", "comments"), ("00", "ten")]
    traffic = [Record("s", "1", f"글 {n}", {"kind": kind}).graded(grade) for n, (grade, kind) in enumerate(graded)]
    margins = {
        "hate": [1, -1, -1, -1, -1, -1, 1, -1],
        "toxic": [-1, -1, -1, -1, -1, 2, 1, -1],
        "profanity": [-1, 1, -1, -1, -1, -1, 1, 1],
        "threat": [-1, -1, 3, -1, -1, 2, 1, -1],  # Without its parent, the third row has no flag.
    }
    suite, scores = with_traffic(traffic, {name: np.array(values, float) for name, values in margins.items()})
    found = headline(suite, over_seeds(all_figures, suite, [ModelMargins.of(suite, scores)]))
    assert found["traffic"] == {"comments": {"flagged": 0.5, "recall": 0.5, "severe_recall": 1}}
    assert found["length"] == {"ten": {"flagged": 1}}
    assert found["outputs"]["threat"] == pytest.approx({"auc": 6 / 7, "ap": 0.5, "recall": 1})


def test_average_precision_agrees_with_scikit_learn_under_ties_and_weights():
    rng = np.random.default_rng(0)
    positive, scores, weights = rng.random(200) < 0.3, rng.integers(20, size=200) / 1, rng.poisson(1, (3, 200)) / 1
    expected = [average_precision_score(positive, scores, sample_weight=each) for each in weights]
    assert average_precision(positive, scores, weights) == pytest.approx(expected)
