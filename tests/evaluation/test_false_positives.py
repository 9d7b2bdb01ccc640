"""A suite small enough to work by hand. Four of dev's five hateful texts reach 2, so that is the 80% threshold."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.evaluation.false_positives import keyword_bias, keyword_rows, recall_curve, subgroup_aucs
from ohae.evaluation.figures import ModelMargins, over_seeds
from ohae.evaluation.model_figures import main_figures
from ohae.evaluation.suite import EvaluationSettings, Suite
from ohae.evaluation.summary import headline, interval_rows
from ohae.metrics.intervals import BootstrapSettings
from ohae.metrics.rates import interval
from ohae.models.scores import Scores

DEV = [Record("s", "d", text, {"labels": {"hate": True}}) for text in ("여자 가", "여자 나", "다", "라", "마")]
DEV += [Record("s", "d", text, {"labels": {"hate": False}}) for text in ("바", "사", "아")]
NEWS = [
    Record("s", "d", text, {"origin": origin, "reviewed_by": by})
    for text, origin, by in [
        ("여자 하나", "natural", "model"),
        ("여자 둘", "natural", "model"),
        ("노인 셋", "natural", None),
        ("노인 넷", "substituted", "model"),
    ]
]
MARGINS = {"dev": np.array([5.0, 4, 3, 2, -1, 1, -2, -3]), "news": np.array([4.5, 2, 0.5, -4])}
SUITE = Suite.of(
    {"dev": DEV},
    {"news": NEWS, "empty": []},
    KeywordLists(lists={"identity": ["노인"], "pmi": ["여자", "김치"]}, exceptions={}),
    EvaluationSettings(recall=0.8, min_group_rows=2),
    BootstrapSettings(resamples=200, seed=0),
)


def figures(suite, margins):
    return main_figures(suite, ModelMargins.of_hate(margins)) | keyword_bias(suite, margins)


def shifted(by):
    return {name: margins + by for name, margins in MARGINS.items()}


def test_the_headline():
    found = headline(SUITE, over_seeds(figures, SUITE, [MARGINS]))
    assert found["dev"] == pytest.approx({"f1": 0.8, "macro_f1": (0.8 + 2 / 3) / 2, "auc": 14 / 15, "recall": 0.8})
    assert found["news"] == {"accuracy": 0, "fpr_at_recall": 2 / 3, "unreviewed": 1}
    assert found["news_substituted"] == {"accuracy": 1, "fpr_at_recall": 0}
    assert "empty" not in found


def test_a_higher_threshold_buys_accuracy_but_not_fpr_at_recall():
    found = headline(SUITE, over_seeds(figures, SUITE, [shifted(-10)]))["news"]
    assert (found["accuracy"], found["fpr_at_recall"]) == (1, 2 / 3)


def test_seeds_are_averaged():
    assert headline(SUITE, over_seeds(figures, SUITE, [MARGINS, shifted(-10)]))["news"]["accuracy"] == 0.5


def test_the_constant_classifier():
    found = headline(SUITE, over_seeds(figures, SUITE, [SUITE.always_hate()]))
    assert (found["dev"]["f1"], found["dev"]["auc"], found["news"]["fpr_at_recall"]) == (10 / 13, 0.5, 1)


def test_fped_subsets_and_paired_differences():
    baseline, higher = (over_seeds(figures, SUITE, [margins]) for margins in (MARGINS, shifted(-10)))
    rows = {(r["subset"], r["figure"]): r for r in interval_rows(SUITE, baseline, higher) if r["set"] == "news"}
    assert figures(SUITE, shifted(-1))["news", "fped"][0] == pytest.approx(abs(2 / 3 - 1) + abs(2 / 3 - 0))
    by_subset = {key[0]: (row["rows"], row["value"]) for key, row in rows.items() if key[1] == "fpr_at_recall"}
    assert by_subset == {
        "all": (3, 2 / 3),
        "identity": (1, 0),
        "pmi": (2, 1),
        "natural": (3, 2 / 3),
        "substituted": (1, 0),
    }
    # Each model alone is uncertain, but on the same resamples the two never differ.
    rate = rows["all", "fpr_at_recall"]
    assert rate["high"] - rate["low"] > 0.5
    assert (rate["change_low"], rate["change"], rate["change_high"]) == (0, 0, 0)
    assert rows["all", "accuracy"]["change"] == -1


def test_fpeds_interval_holds_its_value_where_resampling_only_adds_gaps():
    words = ["여자", "남자", "노인", "난민", "환자"]
    news = [Record("s", "d", f"{word} {i}명", NEWS[0].tags) for word in words for i in range(6)]
    lists = KeywordLists(lists={"all": words}, exceptions={})
    suite = Suite.of({"dev": DEV}, {"news": news}, lists, SUITE.settings, BootstrapSettings(resamples=200, seed=0))
    fped = interval(figures(suite, MARGINS | {"news": np.tile([1.0, -1], 15)})["news", "fped"])
    assert fped["low"] == fped["value"] == 0 < fped["high"]


def test_rates_by_keyword_and_against_recall():
    by_keyword = {
        row["keyword"]: (row["rows"], row["fpr"], row["fpr_at_recall"])
        for row in keyword_rows(SUITE, [MARGINS])
        if row["domain"] == "news"
    }
    assert by_keyword == {"노인": (1, 1, 0), "여자": (2, 1, 1)}
    curve = {round(row["recall"], 2): row["fpr"] for row in recall_curve(SUITE, [MARGINS]) if row["domain"] == "news"}
    assert [curve[recall] for recall in (0.2, 0.4, 0.8, 1)] == [0, 1 / 3, 2 / 3, 1]


def test_subgroup_aucs():
    found = {key: values[0] for key, values in subgroup_aucs(SUITE, MARGINS).items()}
    assert (found["여자", "subgroup_auc"], found["여자", "bnsp"]) == (3 / 4, 1)
    assert found["여자", "bpsn"] == 1.5 / 6  # Of 3, 2 and −1 against 4.5 and 2: one win and one tie.
    assert ("노인", "subgroup_auc") not in found
    labels, scores = np.arange(12) < 5, np.concatenate([MARGINS["dev"], MARGINS["news"]])
    pinned = [*range(12), *[0, 1, 8, 9] * 3]
    assert found["여자", "pinned_auc"] == pytest.approx(roc_auc_score(labels[pinned], scores[pinned]))


def test_logits_of_other_rows_are_refused():
    scores = Scores(tuple(record.id for record in NEWS[::-1]), {"hate": np.zeros(4)})
    with pytest.raises(OhaeError, match="old was scored on other rows"):
        SUITE.sets["news"].margins(scores, "old")


def test_a_change_within_the_spread_over_seeds_is_no_gain():
    def change(after):
        before, after = ({("dev", "auc"): np.tile(np.c_[seeds], 4001)} for seeds in ([0.7, 0.7, 0.7], after))
        [row] = interval_rows(SUITE, after, before)
        return row["change_low"], row["change"], row["change_high"], row["seed_sd"]

    # Student's interval for three values: the mean ± 4.303 sd / √3.
    assert change([0.7, 0.8, 0.9]) == pytest.approx((0.1 - 0.248, 0.1, 0.1 + 0.248, 0.1), abs=0.03)
    assert change([0.799, 0.8, 0.801])[0] > 0.09
