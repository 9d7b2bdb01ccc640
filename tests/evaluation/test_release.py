"""The release rule, and that the saved model scores as the rule says."""

import numpy as np
import pytest
from scipy.special import expit, logit

import ohae
from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.evaluation.intervals import BootstrapSettings
from ohae.evaluation.release import BlendSettings, ReleaseSettings, best_share, decide, merits
from ohae.evaluation.suite import EvaluationSettings, Suite
from ohae.models.export import export_model
from ohae.models.kernels import CAN_QUANTISE
from ohae.models.loading import load_classifier
from ohae.models.settings import NgramSettings
from ohae.sampling.keyword_lists import KeywordLists
from support.project import ROOT
from support.shortcut import ENDINGS
from support.tiny import INSULT, tiny_model

SETTINGS = ReleaseSettings(
    merit={"auc": 1, "worst_fpr_at_recall": -0.5, "worst_restyled_recall": 0.1},
    blend={"shares": [0.5], "least_gain": 0.02},
    calibration="platt",
    threshold="best_f1",
)


def suite_of(hate, harmless, news=("여자 글",), polite=("글입니다",)):
    def rows(texts, **tags):
        return [Record("s", str(number), text, tags) for number, text in enumerate(texts)]

    return Suite.of(
        {"valid": rows(hate, binary="hate") + rows(harmless, binary="not_hate")},
        {"news": rows(news, origin="natural")},
        KeywordLists(lists={"pmi": ["여자"]}, exceptions={}),
        EvaluationSettings(recall=0.8, min_group_rows=2),
        BootstrapSettings(resamples=10, seed=0),
        rows(polite, binary="hate", style="polite"),
    )


def test_merit_weighs_auc_false_positives_and_restyled_recall():
    suite = suite_of("가나다라마", "바사", news="아자차카", polite="타파")
    # Four of five hateful texts reach 2. The fifth loses to one harmless text, so 9 of 10 pairs are in order.
    margins = {"valid": [5, 4, 3, 2, -1, 1, -2], "news": [3, 1, 0, 0], "restyled": [2, 1]}
    found = merits(suite, [{name: np.array(values, float) for name, values in margins.items()}], SETTINGS)
    expected = {"auc": 0.9, "worst_fpr_at_recall": 0.25, "worst_restyled_recall": 0.5, "merit": 0.9 - 0.125 + 0.05}
    assert found == pytest.approx(expected)


def test_calibration_undoes_a_known_distortion():
    rng = np.random.default_rng(0)
    true = rng.normal(-1, 2, 6000)
    is_hate = rng.random(len(true)) < expit(true)
    suite = suite_of(["가"] * is_hate.sum(), ["나"] * (~is_hate).sum())
    decision = decide(suite, {"valid": 2 * np.concatenate([true[is_hate], true[~is_hate]]) + 3}, SETTINGS)
    assert (decision.slope, decision.intercept) == pytest.approx((0.5, -1.5), abs=0.1)
    # For calibrated scores, the best threshold is half of the best F1 (Lipton et al., 2014).
    flagged = expit(true) >= decision.threshold
    assert decision.threshold == pytest.approx((flagged & is_hate).sum() / (flagged.sum() + is_hate.sum()), abs=0.02)


@pytest.mark.parametrize(("blend_merit", "share"), [(0.71, 0), (0.73, 0.5)])
def test_a_blend_is_released_only_if_it_clearly_wins(blend_merit, share):
    assert best_share({0: 0.7, 0.3: 0.6, 0.5: blend_merit}, SETTINGS.blend) == share


@pytest.mark.parametrize("shares", [(), (0.9,)])
def test_the_saved_model_scores_as_the_rule_decided(shares, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "stages")
    blocks = {"release": SETTINGS.model_copy(update={"blend": BlendSettings(shares=shares, least_gain=0)})}
    blocks["ngram"] = NgramSettings(shortest=1, longest=4, min_texts=1, inverse_penalty=100, balanced=False)
    monkeypatch.setattr("releasing.params", lambda key, kind: blocks[key])
    from releasing import release

    suite = suite_of([f"{text} {INSULT}" for text in ENDINGS], ENDINGS, polite=[f"{INSULT}입니다"])
    encoder, rows = load_classifier(tiny_model(tmp_path / "random")), suite.samples["valid"].records
    released = release(encoder, rows, suite, suite.margins_of(encoder), tmp_path / "release")
    assert released.ngram_share == sum(shares)

    def flagged_from_zero(folder, **options):
        model = ohae.load(folder, **options)
        return logit([p.score for p in model.predict([row.text for row in rows])]) - logit(model.threshold)

    assert flagged_from_zero(tmp_path / "release") == pytest.approx(released.margins["valid"], abs=1e-4)
    if shares:
        member = tmp_path / "release/members/encoder"
        assert flagged_from_zero(member) == pytest.approx(released.encoder_margins["valid"], abs=1e-4)
        with pytest.raises(OhaeError, match=r"Its member \S+encoder exports"):
            export_model(tmp_path / "release", tmp_path / "exported")
    if CAN_QUANTISE:
        assert (
            0 < np.abs(flagged_from_zero(tmp_path / "release", quantise=True) - released.margins["valid"]).max() < 0.2
        )
