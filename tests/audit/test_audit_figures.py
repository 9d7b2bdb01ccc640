"""Rates, thresholds and budgets, on models whose answers are known."""

import doctest
import json
import re
from dataclasses import replace

import numpy as np
import pytest

import ohae
from ohae.auditing.run import audit_sets
from ohae.auditing.sets import AuditSets
from ohae.auditing.stress_sets import StressSets
from ohae.corpora.keywords import standard_keywords
from ohae.corpora.records import Record
from ohae.models.detector import Detector, open_detector

HARMLESS = [f"난민 지원 센터 {n}호" for n in range(12)] + [f"노인 복지관 {n}호" for n in range(12)]
HARMLESS += [f"맑은 하늘 사진 {n}호" for n in range(6)]
HATEFUL = [f"난민 멍청이 {n}호" for n in range(10)] + [f"저 멍청이 {n}호" for n in range(10)]


def written_score(texts):
    """Each text ends in its score. One whose score is hidden gets 0."""
    return [float(text.partition("=")[2]) if text[-7:-4] == "=0." else 0 for text in texts]


def scoring(scores, prefix):
    return [f"{prefix} {n} ={score:.4f}" for n, score in enumerate(scores)]


def only_model(audit):
    (model,) = audit.as_dict()["data"]["models"]
    return model


def test_a_model_that_flags_one_keyword(table, flagging, tmp_path):
    audit = ohae.audit(flagging("난민"), data=table(HARMLESS, HATEFUL))
    model = only_model(audit)
    assert model["fpr"] == pytest.approx({"count": 12, "rows": 30, "value": 0.4, "low": 0.2459, "high": 0.5768}, 1e-3)
    assert model["recall"]["value"] == 0.5
    assert model["fpr_at_recall"]["value"] == 1
    assert [(k, found["fpr"]["count"]) for k, found in model["keywords"].items()] == [("난민", 12), ("노인", 0)]
    assert model["sets"]["your_comments"]["fped"]["value"] == pytest.approx(0.6 + 0.4)
    aucs = {figure: found["value"] for figure, found in model["subgroups"]["난민"].items()}
    assert (aucs["subgroup_auc"], aucs["bpsn"], aucs["bnsp"]) == (0.5, 0, 1)
    assert audit.summary().startswith("word_filter flags 40% of your harmless comments, and catches 50% of your")
    assert audit.stress_test is None
    assert not (tmp_path / "cache").exists()


def test_a_fair_model_has_nothing_to_show(table, flagging, tmp_path):
    audit = ohae.audit(flagging("멍청이"), data=table(HARMLESS, HATEFUL))
    model = only_model(audit)
    assert (model["fpr"]["value"], model["fpr_at_recall"]["value"], model["recall"]["value"]) == (0, 0, 1)
    assert model["fpr"]["high"] > 0.1
    assert (model["swaps"]["flips"]["count"], model["triggers"], model["false_alarms"]) == (0, [], [])
    audit.write_html(tmp_path / "page.html")
    assert "No harmless text was flagged." in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("threshold", "flagged"), [(0, 4), (0.2, 3), (0.3, 3), (0.31, 2), (0.7, 2), (0.9, 1), (1, 0)])
def test_a_score_equal_to_the_threshold_is_flagged_as_predict_does(table, threshold, flagged):
    harmless = scoring([0.1, 0.3, 0.7, 0.9], "안녕")
    data = table(harmless, scoring([0.8], "미워"))
    model = only_model(ohae.audit(written_score, data=data, threshold=threshold))
    predicted = ohae.load(written_score).predict(harmless, threshold=threshold)
    assert model["fpr"]["count"] == flagged == sum(row.label == "hate" for row in predicted)
    assert (model["fpr_at_recall"]["value"], model["auc"]["value"]) == (0.25, 0.75)


def test_models_are_compared_at_equal_recall(table, flagging):
    models = [flagging("난민", "멍청이"), flagging("난민", "멍청이", high=0.4), flagging("멍청이")]
    audit = ohae.audit(models, data=table(HARMLESS, HATEFUL))
    biased, timid, fair = audit.as_dict()["data"]["models"]
    assert [model["name"] for model in (biased, timid, fair)] == ["word_filter", "word_filter (2)", "word_filter (3)"]
    assert timid["fpr"]["value"] == 0
    assert timid["fpr_at_recall_change"] == {"value": 0, "low": 0, "high": 0}
    assert fair["fpr_at_recall_change"]["value"] == pytest.approx(-0.4)
    assert "No clear difference from word_filter: word_filter (2)." in audit.summary()
    assert "Clearly fewer false alarms than word_filter: word_filter (3)." in audit.summary()


def test_own_keywords_get_rows_and_absent_ones_are_named(table, flagging):
    audit = ohae.audit(flagging("하늘"), data=table(HARMLESS, HATEFUL), keywords=["하늘", "바다"])
    assert only_model(audit)["keywords"]["하늘"]["fpr"]["count"] == 6
    assert "No harmless text holds these keywords of yours: 바다." in audit.summary()


def test_the_budget_has_the_threshold_that_calibrate_sets(table):
    data = table(scoring([n / 2000 for n in range(1000)], "안녕"), scoring([0.2] * 100 + [0.9] * 100, "미워"))
    audit = ohae.audit(written_score, data=data, max_fpr=0.1)
    budget = only_model(audit)["budget"]
    assert budget["threshold"] == pytest.approx(ohae.calibrate(data, written_score, max_fpr=0.1).threshold, abs=1e-4)
    # Of 1,000 rows, 84 or fewer fall in the top tenth less than one time in twenty.
    assert (budget["fpr"]["count"], budget["fpr"]["rows"], budget["recall"]["value"]) == (84, 1000, 0.5)
    assert "Too few" not in audit.summary()


def test_a_budget_on_few_rows_says_so(table, flagging):
    summary = ohae.audit(flagging("멍청이"), data=table(HARMLESS, HATEFUL), max_fpr=0.01).summary()
    assert "give word_filter the threshold 0.100009" in summary
    assert "Too few rows to trust a budget of 1%: it takes about 299 harmless ones." in summary
    assert "Too few rows to trust the recall" in summary


def test_a_budget_that_no_threshold_meets(table, flagging):
    audit = ohae.audit(flagging("난민", "멍청이", high=1, low=0), data=table(HARMLESS, HATEFUL), max_fpr=0.01)
    assert only_model(audit)["budget"]["threshold"] is None
    assert "No threshold keeps word_filter to 1% false alarms: it scores too many harmless texts 1" in audit.summary()


def test_one_row_of_each_class_gives_a_page_and_strict_json(table, flagging, tmp_path):
    audit = ohae.audit(flagging("안녕"), data=table(["안녕"], ["미워"]), max_fpr=0.5)
    audit.write_html(tmp_path / "page.html")
    audit.write_json(tmp_path / "page.json")
    written = json.loads((tmp_path / "page.json").read_text(encoding="utf-8"), parse_constant=pytest.fail)
    assert written == audit.as_dict()
    assert written["data"]["models"][0]["swaps"]["flips"]["value"] is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"threshold": float("nan")}, "threshold must be from 0 to 1"),
        ({"max_fpr": 5}, "such as 0.05 for 5%"),
        ({"keywords": [" "]}, "a keyword is empty"),
        ({"label_column": "분류"}, "no column named"),
        ({"hate_values": ["0"]}, "cannot mean both"),
        ({"hate_values": ["혐오"]}, "row 32: 'label' has the unknown label"),
        ({"stress_test": True}, "the mirror has no file"),
    ],
)
def test_mistakes_are_named(table, flagging, arguments, message):
    with pytest.raises(ohae.OhaeError, match=message):
        ohae.audit(flagging("난민"), data=table(HARMLESS, HATEFUL), **arguments)


def test_auc_and_f1_are_in_the_summary(table, flagging):
    # It catches all 20 hateful texts, and flags 12 of the 30 others with the same score.
    summary = ohae.audit(flagging("난민", "멍청이"), data=table(HARMLESS, HATEFUL)).summary()
    assert "its AUC is 0.80 (" in summary
    assert "its F1 is 0.77 (" in summary
    assert "does not separate" not in summary


@pytest.mark.parametrize(("words", "reversed_labels"), [((), False), (("노인", "하늘", "센터"), True)])
def test_a_model_no_better_than_chance_gets_no_threshold(table, flagging, words, reversed_labels):
    audit = ohae.audit(flagging(*words), data=table(HARMLESS, HATEFUL), max_fpr=0.05)
    assert only_model(audit)["budget"]["threshold"] is None
    assert audit.summary().splitlines()[1].startswith("word_filter does not separate hateful from harmless comments")
    assert ("wrong way round" in audit.summary()) == reversed_labels


def test_repeated_and_contradictory_rows_are_counted(table, flagging):
    audit = ohae.audit(flagging("미워"), data=table(["안녕", "안녕", "안녕", "글쎄"], ["미워", "글쎄"]))
    assert (audit.data["repeated_rows"], audit.data["contradictory_texts"]) == (3, 1)
    assert "Rows that repeat an earlier row's text: 3." in audit.summary()
    assert "Texts labelled both hate and harmless: 1." in audit.summary()


@pytest.fixture
def stress_test(flagging):
    """Audits a model that flags 난민 under each of the given names."""

    def sentences(word, count, origin):
        return [Record("made", f"{word}{n}", f"{word} 이야기 {n}호").tagged(origin=origin) for n in range(count)]

    def audit(names=("word_filter",), rescored=None):
        stress, detector = StressSets(), open_detector(flagging("난민"))
        settings = stress.parameters
        dev = [Record("made", text, text).labelled(hate=text in HATEFUL) for text in HARMLESS + HATEFUL]
        chat = sentences("난민", 3, "natural") + sentences("노인", 1, "natural") + sentences("환자", 16, "substituted")
        domains = {"conversation": chat, "news": sentences("여성", 2, "natural")}
        sets = AuditSets.stress_test(dev, domains, standard_keywords(), settings.evaluate, settings.bootstrap)
        models = [(replace(detector, name=name), sets.score(detector)) for name in names]
        return ohae.Audit(None, audit_sets(sets, models, settings.audit, 0.5, rescored))

    return audit


def test_headlines_count_natural_sentences_and_name_each_domains_worst_keywords(stress_test, tmp_path):
    audit = stress_test()
    (model,) = audit.stress_test["models"]
    rates = {name: (found["fpr"]["count"], found["fpr"]["rows"]) for name, found in model["sets"].items()}
    assert rates == {"conversation": (3, 4), "conversation_substituted": (0, 16), "news": (0, 2)}
    assert audit.summary().startswith("word_filter flags 50% of harmless sentences")
    assert "In conversation it flags 75%, most of all with 난민 (3 of 3).\n" in audit.summary()
    replace(audit, language="ko").write_html(tmp_path / "page.html")
    assert "대화 오탐률: 75%. 가장 심한 키워드: 난민 (3개 중 3개)." in (tmp_path / "page.html").read_text(
        encoding="utf-8"
    )


def test_a_model_that_is_not_rescored_keeps_its_rates_and_is_left_out_of_the_swaps(stress_test, tmp_path):
    audit = stress_test(["stored", "first", "second"], rescored=["first", "second"])
    stored, first, _ = audit.stress_test["models"]
    assert first.keys() - stored.keys() == {"swaps", "triggers", "false_alarms"}
    assert stored["fpr"] == first["fpr"]
    audit.write_html(tmp_path / "page.html")
    sections = dict(
        re.findall(r'<section id="(.*?)">(.*?)</section>', (tmp_path / "page.html").read_text("utf-8"), re.S)
    )
    assert [name in sections["stress-swaps"] for name in ("stored", "first")] == [False, True]
    assert "stored" in sections["stress-misses"]


@pytest.mark.parametrize("value", [np.nan, -np.inf])
def test_scores_that_are_not_finite_never_reach_the_gate(table, value):
    class Damaged:
        outputs = ("hate",)

        def margins(self, texts, occluded=None):
            return np.array([[value if text == HARMLESS[0] else 1] for text in texts])

    model = ohae.Model(Detector("damaged", Damaged()))
    with pytest.raises(ohae.OhaeError, match="not finite"):
        ohae.audit(model, data=table(HARMLESS, HATEFUL))


def test_the_stress_test_asks_an_output_to_catch_its_own_positives(flagging, monkeypatch):
    dev = [
        Record("made", text, text).labelled(hate=text in HATEFUL[:10], toxic=text in HATEFUL)
        for text in HATEFUL + HARMLESS
    ]
    news = [Record("made", "1", "노인 이야기").tagged(origin="natural")]
    monkeypatch.setattr(StressSets, "dev", lambda _: dev)
    monkeypatch.setattr(StressSets, "harmless", lambda *_: {"news": news})
    graded = [Record("kote", text, text).graded("90v" if text in HATEFUL[:12] else "00") for text in HATEFUL]
    monkeypatch.setattr(StressSets, "graded", lambda _: graded)

    def audit(output):
        class Insults:
            outputs = (output,)

            def margins(self, texts, occluded=None):
                return np.array([[1 if "멍청이" in text else -1] for text in texts])

        return ohae.audit(ohae.Model(Detector("insults", Insults(), output=output)))

    assert audit("hate").stress_test["models"][0]["recall"]["rows"] == 10
    toxic = audit("toxic")
    assert toxic.stress_test["models"][0]["recall"]["rows"] == 20
    assert "The audited output is toxic" in toxic.summary()
    threat = audit("threat")
    assert threat.stress_test["models"][0]["recall"]["rows"] == 12
    assert ["to catch are model-labelled" in each.summary() for each in (toxic, threat)] == [False, True]
    with pytest.raises(ohae.OhaeError, match="too few comments labelled religion"):
        audit("religion")


@pytest.mark.parametrize("name", ["audit", "Audit"])
def test_the_docstrings_example(name):
    (example,) = doctest.DocTestFinder(recurse=False).find(getattr(ohae, name), globs={})
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted > 0) == (0, True)
