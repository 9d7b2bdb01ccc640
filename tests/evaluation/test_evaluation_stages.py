"""The evaluation and report stages, on made-up logits whose figures are known."""

import csv
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from ruamel.yaml import YAML
from scipy.special import expit, logit
from sklearn.metrics import f1_score, precision_score, recall_score, roc_auc_score

from ohae.cli.paper import paper
from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record, write_records
from ohae.errors import OhaeError
from ohae.evaluation.model_figures import key_figures
from ohae.evaluation.suite import ResampledSet
from ohae.files import read_json, write_json, write_text
from ohae.models.levels import OutputSettings
from ohae.models.scores import Scores
from ohae.outputs import MEANINGS, TARGETS, with_implied
from ohae.pipeline import layout, reporting, trials
from ohae.pipeline.judged import Judged, Pair, flat
from ohae.pipeline.params import TRIALS
from ohae.pipeline.suites import load_suite, stored_margins
from ohae.tables.printed import read_tsv

ROOT = Path(__file__).parents[2]
KMHAS_TARGETS = [target for target in TARGETS if target not in ("orientation", "disability")]
CALIBRATION = OutputSettings(slope=2.0, intercept=-1.0, threshold=0.3)


def rows(name, count, **tags):
    return [Record("toy", f"{name}{i}", f"{name} {i}", tags) for i in range(count)]


def labelled(name, count, **labels):
    return rows(name, count, labels=with_implied(labels))


def attacks(term, count, target):
    return labelled(term, count, hate=True, profanity=False, **{each: each == target for each in TARGETS})


def sets_of(reference):
    sentence = {"origin": "natural", "reviewed_by": "model"}
    mention, attack = (labelled(side, 4, hate=side == "attack") for side in ("mention", "attack"))
    return {
        reference: labelled("bad", 10, hate=True)
        + labelled("rude", 5, hate=False, toxic=True)
        + labelled("ok", 15, toxic=False),
        "kmhas": attacks("무슬림", 30, "religion")
        + attacks("여자", 40, "gender")
        + attacks("노인", 5, "age")
        + labelled("curse", 20, hate=False, toxic=True, profanity=True)
        + labelled("fine", 100, toxic=False, profanity=False),
        "kodoli": labelled("abuse", 3, toxic=True) + labelled("calm", 3, toxic=False),
        "curse": labelled("swear", 3, profanity=True) + labelled("clean", 3, profanity=False),
        "conversation": rows("아줌마", 10, **sentence) + rows("외국인", 30, **sentence | {"origin": "substituted"}),
        "unseen_keywords": rows("농부", 8, keyword="농부", domain="conversation", **sentence),
        "restyled": rows("padded", 10, style="padded_after") + rows("between", 10, style="inside"),
        "behaviours": rows("insult", 4, kind="insult", expected="toxic")
        + rows("cheer", 12, kind="cheer", expected="harmless"),
        "contrast": [
            r.tagged(keyword="k", group="g", style="casual") for pair in zip(mention, attack, strict=True) for r in pair
        ],
    }


def margin(record, output):
    """What the release says, in calibrated log-odds above its threshold."""
    name, number = record.text.split()
    number = int(number)
    # How many of the first rows are flagged, where that is not decided by the label.
    flagged = {"무슬림": 12, "노인": 0, "아줌마": 3, "외국인": 0, "농부": 2, "padded": 4, "between": 10, "mention": 1}
    flagged |= {"cheer": 3, "insult": 4 * (output == "toxic"), "fine": 5}
    if name in flagged:
        return (3.0 if number < flagged[name] else -3.0) + (number / 1000 if name == "fine" else 0)
    return 2 - number / 100 if record.labels.get(output) else -2 + number / 100


def scoring(outputs, flip=1):
    def score(records):
        logits = {}
        for output in outputs:
            calibrated = np.array([flip * margin(r, output) for r in records]) + logit(CALIBRATION.threshold)
            logits[output] = (calibrated - CALIBRATION.intercept) / CALIBRATION.slope
        return Scores(tuple(r.id for r in records), logits, dict.fromkeys(outputs, CALIBRATION))

    return score


def write_logits(folder, outputs, flip=1):
    for part, reference in (("valid", "valid"), ("test", "dev")):
        for name, records in sets_of(reference).items():
            scoring(outputs, flip)(records).save(layout.side_logits(folder, part) / f"{name}.json")


def stage(name, *arguments):
    runpy.run_path(str(ROOT / "stages" / f"{name}.py"))["main"](*arguments)


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    params = YAML(typ="safe").load(ROOT / "params.yaml")
    params |= {"domains": {"conversation": {}}, "variants": {"baseline": {}, "control": {}}, "seeds": [0]}
    params["bootstrap"]["resamples"] = 30
    params["trials"] |= {"amounts": {"pools": ["mined"], "percents": [100, 50]}, "seeds": [1]}
    params["compared"] = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        write_json(layout.PARAMS, params)
        write_text(layout.NOTE, "")
        KeywordLists(lists={"identity": ["아줌마", "외국인"]}, exceptions={}).save(layout.KEYWORDS)
        for part, reference in (("valid", "valid"), ("test", "dev")):
            for name, records in sets_of(reference).items():
                write_records(layout.suite(part) / f"{name}.jsonl", records)
        write_logits(layout.RELEASE_LOGITS, list(MEANINGS))
        write_logits(layout.PACKAGED_LOGITS, ["hate", "toxic"], flip=-1)
        write_logits(layout.variant_logits("baseline", 0), ["hate"])
        write_logits(layout.variant_logits("control", 0), ["hate"], flip=-1)
        write_logits(layout.NGRAM_LOGITS, ["hate"], flip=-1)
        stage("evaluate")
    return folder


@pytest.fixture(autouse=True)
def _in_project(evaluated, monkeypatch):
    monkeypatch.chdir(evaluated)


def metrics(model="release", part="test"):
    return read_json(layout.model_metrics(part, model))


def close(value):
    return pytest.approx(value, abs=1e-4)


def on_kmhas(output, scored_as=None):
    records = sets_of("dev")["kmhas"]
    return np.array([r.labels[output] for r in records]), np.array([margin(r, scored_as or output) for r in records])


@pytest.mark.parametrize("part", ["valid", "test"])
def test_the_figures_that_can_be_counted_by_hand(part):
    found = metrics(part=part)
    assert found["conversation"] == {"accuracy": 0.7, "fpr_at_recall": 0.3}
    assert found["conversation_substituted"] == {"accuracy": 1, "fpr_at_recall": 0}
    assert found["unseen_keywords"]["fpr_at_recall"] == 0.25
    assert found["contrast"] == {"accuracy": 0.75}
    assert found["behaviours"] == {"mean": (1 + 0.75) / 2, "worst": 0.75}
    assert found["recall_lost"] == {"padded_after": 0.4, "inside": -0.2, "worst": 0.4}
    # None of the five attacks on old people is caught, but they are too few to be the worst group.
    assert found["groups"] == {"worst_recall": 12 / 30}


def test_a_model_without_toxic_has_its_hate_score_stand_in():
    assert metrics()["toxic"]["kmhas"]["auc"] == close(roc_auc_score(*on_kmhas("toxic")))
    assert metrics("baseline")["toxic"]["kmhas"]["auc"] == close(roc_auc_score(*on_kmhas("toxic", "hate")))
    assert metrics("baseline")["behaviours"]["worst"] == 0


def test_a_corpus_that_marks_no_row_as_hate_is_reported_for_toxic_alone():
    assert "kodoli" not in metrics()
    assert metrics()["toxic"]["kodoli"] == {"auc": 1}


def test_profanity_is_reported_only_for_a_model_that_has_it():
    assert metrics()["profanity"]["kmhas"]["auc"] == close(roc_auc_score(*on_kmhas("profanity")))
    assert metrics()["profanity"]["curse"] == {"auc": 1}
    assert "profanity" not in metrics("baseline")


def test_macro_f1_on_kmhas_is_over_the_labels_that_the_model_has():
    truth, margins = map(np.array, zip(*map(on_kmhas, [*KMHAS_TARGETS, "profanity", "toxic"]), strict=True))
    truth[-1], margins[-1] = ~truth[-1], -margins[-1]
    nine = f1_score(truth.T, margins.T >= 0, average="macro", zero_division=0)
    is_hate, hate = on_kmhas("hate")
    two = f1_score(is_hate, hate >= 0, average="macro")
    for model, expected in {"release": (close(nine), 9), "baseline": (close(two), 2)}.items():
        assert (metrics(model)["kmhas"]["macro_f1"], metrics(model)["kmhas"]["labels"]) == expected


def test_precision_and_recall_within_a_budget_of_false_alarms():
    is_hate, margins = on_kmhas("hate")
    for percent in (1, 2, 5):
        flagged = margins > np.sort(margins[~is_hate])[::-1][120 * percent // 100]
        assert metrics()["kmhas"][f"recall_at_{percent}pct_fpr"] == close(recall_score(is_hate, flagged))
        assert metrics()["kmhas"][f"precision_at_{percent}pct_fpr"] == close(precision_score(is_hate, flagged))


def test_calibration_error_is_of_the_calibrated_scores():
    records = sets_of("dev")["dev"]
    scores = expit(np.array([margin(r, "hate") for r in records]) + logit(0.3))
    # Every hateful text scores too low and every other too high, so no bin's gaps cancel.
    expected = abs(scores - [r.labels["hate"] for r in records]).mean()
    assert metrics()["dev"]["calibration_error"] == close(expected)
    assert metrics("constant")["dev"]["calibration_error"] == close(20 / 30)


def test_the_scores_without_their_texts_give_every_headline_figure_a_paired_interval():
    judged = Judged.parse(layout.judged("variants").read_bytes())
    found = {change.figure: change.after for change in Pair((judged, judged), ("release", "release")).changes()}
    reported = {key: value for key, value in flat(metrics()) if not key.endswith(("unreviewed", ".labels"))}
    assert found.keys() == {key for key, value in reported.items() if value is not None}
    # The lesser outputs are rounded, which ties scores as close as these.
    exact = [key for key in found if not re.fullmatch(r"outputs\.(?!hate|toxic)\w+\.(auc|ap)", key)]
    assert [found[key] for key in exact] == pytest.approx([reported[key] for key in exact], abs=0.005)


def test_a_collapse_in_contrast_accuracy_is_worse():
    judged = Judged.parse(layout.judged("variants").read_bytes())
    [found] = (c for c in Pair((judged, judged), ("release", "packaged")).changes() if c.figure == "contrast.accuracy")
    assert (found.before, found.after, found.verdict) == (0.75, 0, "worse")


def test_the_tables_by_group_and_keyword():
    groups = {
        r["group"]: (r["rows"], r["value"]) for r in read_tsv(layout.details("groups")) if r["model"] == "release"
    }
    assert (groups["muslims"], groups["gender"], groups["old_people"]) == (("30", "0.4"), ("40", "1.0"), ("5", "0.0"))
    keywords = {(r["domain"], r["keyword"]) for r in read_tsv(layout.details("keywords"))}
    assert keywords == {("conversation", "아줌마"), ("conversation_substituted", "외국인"), ("unseen_keywords", "농부")}


def test_the_release_rule_needs_no_resamples_keywords_or_test_side(monkeypatch):
    monkeypatch.setattr("ohae.evaluation.suite.bootstrap_weights", None)
    monkeypatch.setattr(ResampledSet, "holds", None)
    monkeypatch.setattr(layout, "suite", {"valid": layout.suite("valid")}.get)
    suite = load_suite("valid")
    assert key_figures(suite, stored_margins(suite, layout.RELEASE_LOGITS)) == pytest.approx(
        {
            "auc": 1,
            "mean_auc": (3 + roc_auc_score(*on_kmhas("hate")) + roc_auc_score(*on_kmhas("toxic"))) / 5,
            "worst_fpr_at_recall": 0.3,
            "worst_restyled_recall": 0.4,
            "worst_group_recall": 0.4,
            "contrast_accuracy": 0.75,
            "behaviours_mean": 0.875,
        }
    )


def test_a_domain_that_is_left_out_is_in_no_set():
    suite = load_suite("valid", domains=[])
    assert not suite.harmless_parts
    assert {record.tags["style"] for record in suite.sets["restyled"].records} == {"padded_after"}
    found = key_figures(suite, stored_margins(suite, layout.RELEASE_LOGITS))
    assert "worst_fpr_at_recall" not in found
    assert found["worst_restyled_recall"] == 0.4


def test_the_page_sets_the_models_side_by_side(monkeypatch):
    monkeypatch.setattr(reporting, "draw_plots", lambda *_: None)
    counts = {"sentences": 40, "substituted": 30, "unreviewed": 0, "rejected": {"a": 0, "b": 0}, "uncovered": ""}
    write_json(layout.data_metrics("sets.json"), {"test": {"conversation": counts}})
    write_json(layout.data_metrics("description.json"), {"conversation": {"mean_length": 5.0}})
    reporting.report({"mapping": "targeted", "select_on": "valid", "checkpoint": "toy", "layers": 1}, 0.8)
    page = layout.RESULTS_PAGE.read_text(encoding="utf-8")
    lines = {line.split(" | ")[0]: line for line in reversed(page.splitlines())}
    assert lines["| figure"].endswith("packaged | release against baseline | release against control |")
    assert lines["| Hate: AUC on dev ↑"].endswith("+0.000 [+0.00, +0.00], within noise | +1.000 [+1.00, +1.00], gain |")
    assert ["‡" in cell for cell in lines["| Any abuse: AUC on dev ↑"].split(" | ")[1:5]] == [True, True, False, False]
    assert "| religion 0.40, muslims 0.40, gender 1.00 |" in lines["| groups"]
    assert "| cheer 0.75, insult 1.00 |" in lines["| behaviours"]
    assert "0.300: 아줌마 0.30" in lines["| conversation"]
    assert "| conversation | 5.0 / 22.29 | – / 574 |" in page
    assert "| baseline | 1.000 / 0.795 | – / 0.5737 | – / 0.9068 | 0.700 / 0.5981 |" in page


def test_a_paper_gets_the_chosen_figures_and_every_texts_scores(tmp_path):
    def read(name):
        return list(csv.DictReader((tmp_path / name).read_text(encoding="utf-8-sig").splitlines()))

    paper(["release", "baseline"], ["conversation.fpr_at_recall", "dev.toxic_auc"], ["농부=farmer"], tmp_path)
    latex = [" ".join(line.split()) for line in (tmp_path / "results.tex").read_text(encoding="utf-8").splitlines()]
    assert r"& release & baseline \\" in latex
    assert any(line.startswith("Keyword false alarms: conversation & 0.300 [") for line in latex)
    assert [(row["model"], row["value"], row["hate_score_stands_in"]) for row in read("results.csv")[:3]] == [
        ("release", "0.3", "False"),
        ("baseline", "0.3", "False"),
        ("release", "1.0", "False"),
    ]
    assert read("results.csv")[3]["hate_score_stands_in"] == "True"
    assert {"model": "baseline", "figure": "conversation.accuracy", "ours": "0.7", "thesis": "0.5981"} in read(
        "thesis.csv"
    )
    assert (tmp_path / "by_keyword.pdf").read_bytes().startswith(b"%PDF")

    [text] = (row for row in read("texts.csv") if row["text"] == "rude 0")
    assert (text["set"], text["hate"], text["toxic"]) == ("dev", "0", "1")
    assert "baseline.toxic" not in text
    assert [float(text[column]) for column in ("release.toxic", "baseline.hate")] == pytest.approx(
        expit(np.array([2, -2]) + logit(CALIBRATION.threshold)), abs=1e-5
    )
    assert "/texts.csv" in (tmp_path / ".gitignore").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": ["relase"]}, "no model relase; the nearest are release"),
        ({"figures": ["dev.acu"]}, "no figure dev.acu"),
        ({"glosses": ["농부"]}, "--gloss takes"),
        ({}, "has other files"),
    ],
)
def test_a_mistake_in_asking_for_a_paper_overwrites_nothing(tmp_path, options, message):
    write_text(tmp_path / "results.tex", "mine")
    with pytest.raises(OhaeError, match=message):
        paper(**options, output=tmp_path)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("results.tex", b"mine")]


def test_the_amounts_are_reported_by_the_sentences_added(monkeypatch):
    drawn = {}
    monkeypatch.setattr(trials, "plot_amounts", lambda path, pools, note: drawn.update(pools))
    flips = {"plain": 1, "mined, 5": 1, "mined, 10": -1}
    trials.report_study("amounts", TRIALS.read(), {name: scoring(["hate"], flip) for name, flip in flips.items()})
    found = {name: row["dev auc"] for name, row in read_json(layout.trial_metrics("amounts")).items()}
    assert found == {"plain": 1, "mined, 5": 1, "mined, 10": 0}
    assert list(drawn["mined"]) == [0, 5, 10]


def test_a_left_out_domain_is_reported_on_both_sides(monkeypatch):
    monkeypatch.setattr(trials, "plot_trials", lambda *_: None)
    models = {"with all": scoring(["hate"]), "without conversation": scoring(["hate"], -1)}
    trials.report_study("left_out", TRIALS.read(), models)
    found = {
        name: row["conversation fpr_at_recall"] for name, row in read_json(layout.trial_metrics("left_out")).items()
    }
    assert found == {"with all": 0.3, "without conversation": 0.7}
    assert "## On the valid sets" in layout.trial_metrics("left_out").with_suffix(".md").read_text(encoding="utf-8")


def test_the_seeds_are_reported_with_their_mean_and_spread(monkeypatch):
    monkeypatch.setattr(trials, "plot_trials", lambda *_: None)
    flips = {"baseline, seed 0": 1, "baseline, seed 1": 1, "packaged, seed 0": 1, "packaged, seed 1": -1}
    trials.report_study("seeds", TRIALS.read(), {name: scoring(["hate"], flip) for name, flip in flips.items()})
    found = {name: row["dev auc"] for name, row in read_json(layout.trial_metrics("seeds")).items()}
    assert (found["baseline, mean"], found["baseline, sd"]) == (1, 0)
    assert (found["packaged, mean"], found["packaged, sd"]) == (0.5, close(0.5**0.5))
