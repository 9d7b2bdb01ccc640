"""The release rule, and that the saved model scores as the rule says."""

import numpy as np
import pytest
from ohae.pipeline.blend_member import fit_ngram_member, linear_rows, reweighed
from ohae.pipeline.release_rule import best_share, rule_terms
from ohae.pipeline.release_scores import release_scorer
from scipy.special import expit, logit
from sklearn.metrics import f1_score

import ohae
from ohae.corpora import written
from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record
from ohae.evaluation.calibration import calibrated, fitted_output
from ohae.evaluation.suite import EvaluationSettings, Suite
from ohae.metrics.intervals import BootstrapSettings
from ohae.models.levels import OutputSettings
from ohae.models.loading import load_scorer
from ohae.models.scores import Scores
from ohae.pipeline.release_settings import BlendSettings, LinearMember, ReleaseSettings
from ohae.pipeline.releasing import release_model
from ohae.training.mitigation import Resources
from support.shortcut import ENDINGS
from support.tiny import INSULT, tiny_model

SETTINGS = ReleaseSettings(
    rule={"auc": 1, "worst_fpr_at_recall": -0.5, "worst_restyled_recall": 0.1},
    blend={"shares": [0.5], "least_gain": 0.02},
    calibration="platt",
    threshold="best_f1",
)
RESOURCES = Resources(
    KeywordLists(lists={}, exceptions={}, unseen=["몽골"]),
    {
        "news": [Record("s", text, text) for text in ("비가 온다", "몽골에 간다", "눈이 온다")],
        "chat": [Record("s", "1", "안녕")],
    },
)


def rows(texts, **tags):
    return [Record("s", str(number), text, tags) for number, text in enumerate(texts)]


def suite_of(hate, harmless, news=("여자 글",), polite=("글입니다",), **further):
    return Suite.of(
        {"valid": rows(hate, labels={"hate": True}) + rows(harmless, labels={"hate": False}), **further},
        {"news": rows(news, origin="natural")},
        KeywordLists(lists={"pmi": ["여자"]}, exceptions={}),
        EvaluationSettings(recall=0.8, min_group_rows=2),
        BootstrapSettings(resamples=10, seed=0),
        rows(polite, labels={"hate": True}, style="polite"),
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
    outputs = calibrated(suite, scores, "platt", "half")["valid"].outputs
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
    output = calibrated(suite, scores_of(suite, margins), "platt", "best_f1")["valid"].outputs["hate"]
    assert (output.slope, output.intercept) == pytest.approx((1, 1), abs=0.15)

    labels, scores = np.r_[is_hate, also], expit(output.calibrated(np.r_[main, other]))
    best = max(f1_score(labels, scores >= threshold) for threshold in np.linspace(0.1, 0.9, 17))
    assert f1_score(labels, scores >= output.threshold) > best - 0.01 > f1_score(labels, scores >= 0.45)


@pytest.mark.parametrize(("blend_sum", "share"), [(0.71, 0), (0.73, 0.5)])
def test_a_blend_is_released_only_if_it_clearly_wins(blend_sum, share):
    assert best_share({0: 0.7, 0.3: 0.6, 0.5: blend_sum}, SETTINGS.blend) == share


def test_the_linear_member_adds_the_named_pools_as_harmless_but_no_known_text_or_unseen_keyword():
    known = rows(["눈이 온다"], labels={"hate": True})
    found = linear_rows(known, RESOURCES, LinearMember(harmless={"news": 0.3, "left_out": 1}))
    assert [(r.text, r.labels["hate"], r.tag("weight")) for r in found] == [
        ("눈이 온다", True, None),
        ("비가 온다", False, 0.3),
    ]


def test_the_linear_members_weights_multiply_by_source_frame_and_mention():
    frame = written.frames()[0].text
    cases = [
        (Record("site", "1", "여자가 왔다", {"weight": 0.5}), 1),
        (Record("other", "2", "여자가 왔다"), 1),
        (Record("s", "3", "비가 온다", {"weight": 0.5}), 0.5),
        (Record("s", "4", "여자가 왔다", {"weight": 0.5}), 2),
        (Record("s", "5", "갈매기가 왔다"), 4),
        (Record("s", "6", "문이 열렸다"), 1),
        (Record(written.SOURCE, "7", "여자가 왔다"), 3),
        (Record(written.SOURCE, frame, "여자가 왔다"), 0.75),
    ]
    records, expected = zip(*cases, strict=True)
    resources = Resources(KeywordLists(lists={"pmi": ["갈매기", "문"]}, exceptions={}), RESOURCES.domains)
    settings = LinearMember(weights={"site": 2, written.SOURCE: 3}, frame_weight=0.25, mention_weight=4)
    assert [r.tag("weight") for r in reweighed(records, resources, settings)] == list(expected)


@pytest.mark.parametrize("weight", [0, 10])
def test_the_look_alikes_teach_the_linear_member_a_harmless_word_that_holds_a_swear_word(weight):
    known = rows(["시발", "시발 뭐야"] * 9, labels={"hate": True}) + rows(ENDINGS, labels={"hate": False})
    settings = BlendSettings(shares=[0.5], least_gain=0, linear={"rows": 50_000, "look_alike_weight": weight})
    member, _ = fit_ngram_member(known, ["hate"], settings, lambda: RESOURCES)
    [[margin]] = member.margins(["시발점"])
    assert (margin < 0) == bool(weight)


@pytest.mark.parametrize(
    ("shares", "member"),
    [
        ((), {}),
        ((0.9,), {"ngram": {"shortest": 1, "longest": 4, "min_texts": 1, "inverse_penalty": 100, "balanced": False}}),
        ((0.9,), {"linear": {"rows": 20_000, "inverse_penalty": 100}}),
    ],
)
def test_the_saved_model_scores_as_the_rule_decided(shares, member, tmp_path):
    settings = SETTINGS.model_copy(update={"blend": BlendSettings(shares=shares, least_gain=0, **member)})
    suite = suite_of([f"{text} {INSULT}" for text in ENDINGS], ENDINGS, polite=[f"{INSULT}입니다"])
    encoder, records = load_scorer(tiny_model(tmp_path / "random")), suite.sets["valid"].records
    scores = {name: Scores.of(encoder, each.records) for name, each in suite.sets.items()}
    released = release_model(
        tmp_path / "random", records, lambda: RESOURCES, suite, scores, settings, tmp_path / "release"
    )
    assert released.ngram_share == sum(shares)
    stored = release_scorer(tmp_path / "release")(records, scores["valid"])
    assert stored.margins() == pytest.approx(released.scores["valid"].margins())

    saved = {"release": released.scores} | ({"release/members/encoder": released.encoder_scores} if shares else {})
    for folder, decided in saved.items():
        model = ohae.load(tmp_path / folder)
        margins = logit([prediction.score for prediction in model.predict([row.text for row in records])])
        assert margins == pytest.approx(decided["valid"].margins(), abs=1e-4)
        assert model.threshold == decided["valid"].outputs["hate"].threshold
