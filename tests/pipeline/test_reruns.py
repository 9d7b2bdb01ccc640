"""One project through the real DVC. The tests run in order, each starting where the last one left it."""

import csv
import shutil
import sys

import pytest

from ohae.corpora.records import read_records
from ohae.models.loading import load_classifier
from ohae.text.normalise import fingerprint
from support import checkpoints
from support.project import ROOT, Project

DOMAINS = ("petition", "news", "conversation")
PLANTED = (checkpoints.SAMPLE / "news.txt").read_text(encoding="utf-8").splitlines()[:15]


def trained(stages):
    return {stage for stage in stages if stage.startswith(("train@", "member@", "ngram", "boost@"))}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.checkout(tmp_path_factory.mktemp("project"), "sample")
    project.use_checkpoint(checkpoints.multilingual(tmp_path_factory.mktemp("checkpoint")))
    # Some of these would be test sentences, were they not in an augmentation pool too.
    with (project.folder / "data/sample/formal.txt").open("a", encoding="utf-8") as pool:
        pool.write("\n".join(PLANTED))
    both = {"augment": ["formal"], "soc": {"keywords": "pmi", "alpha": 0.1, "occurrences": 2}}
    project.set({"variants": {"baseline": {"augment": []}, "both": both}})
    project.set({"ensemble.tasks": {"hate": {"members": ["minilm", "ngram"]}}})
    project.set({"explain.sentences": {"only": "여자가 왔다"}})
    project.repro()
    return project


def test_the_metrics_follow_the_contract_and_are_marked_as_a_sample(project):
    for name in ("baseline", "both", "ngram", "constant"):
        metrics = project.json(f"metrics/variants/{name}.json")
        assert metrics["dev"].keys() == {"f1", "macro_f1", "auc", "recall"}
        assert metrics["elsewhere"].keys() == {"auc", "recall"}
        assert all(metrics[domain].keys() == {"accuracy", "fpr_at_recall", "unreviewed"} for domain in DOMAINS)
        assert project.json(f"metrics/valid/{name}.json").keys() == {"valid", *DOMAINS, "note"}
    assert project.json("metrics/variants/ngram.json")["dev"]["auc"] > 0.7
    assert project.json("metrics/tasks/hate.json").keys() == {
        "best_single",
        "equal",
        "vote",
        "weighted",
        "selected",
        "note",
    }
    readable = [content for name, content in project.results().items() if name.endswith((".json", ".md"))]
    assert all(b"SAMPLE" in content for content in readable)
    assert "SAMPLE" in project.text("data/report/audit.html")


def test_no_held_out_sentence_is_in_any_training_input(project):
    data = project.folder / "data"
    held_out = [
        r
        for pattern in ("sets/*/*", "challenge/*", "comments/dev.jsonl")
        for p in data.glob(pattern)
        for r in read_records(p)
    ]
    inputs = [*data.glob("training/*/rows.jsonl"), *data.glob("domains/pool/*"), data / "comments/tasks/train.jsonl"]
    seen = {fingerprint(record.text) for path in inputs for record in read_records(path)}
    assert seen & set(map(fingerprint, PLANTED))
    assert len(held_out) > 200
    assert not seen & {fingerprint(record.text) for record in held_out}


def test_a_saved_ensemble_predicts_what_was_reported_after_it_is_moved(project, tmp_path):
    model = load_classifier(shutil.copytree(project.folder / "data/models/ensembles/hate", tmp_path / "moved"))
    texts = [record.text for record in read_records(project.folder / "data/comments/tasks/dev.jsonl")]
    reported = project.json("data/logits/ensembles/hate/selected/dev.json")["logits"]["hate"]
    assert model.logits(texts)["hate"].argmax(axis=1).tolist() == [row.index(max(row)) for row in reported]


def test_a_second_repro_runs_nothing(project):
    assert project.repro() == set()


def test_dvc_draws_the_plots(project):
    assert "False positives by domain" in project.dvc("plots", "show", "--json").stdout


def test_changing_one_alpha_retrains_only_that_variant(project):
    before = project.json("data/curves/both/0.json")
    project.set({"variants.both.soc.alpha": 0.5})
    assert trained(project.repro("train", "member", "ngram")) == {"train@both-0"}
    assert project.json("data/curves/both/0.json") != before


def test_a_removed_variant_leaves_the_report_and_new_test_sets_or_weights_retrain_nothing(project):
    assert "baseline" in project.text("metrics/plots/by_domain.tsv")
    project.set({"variants": {"both": project.params()["variants"]["both"]}, "sample.seed": 1, "sample.most": 10})
    project.set({"sample.longest": 40, "ensemble.steps": 10})
    ran = project.repro("report", "ensemble_report")
    assert {"sample", "score@both-0", "evaluate", "report", "ensemble@hate"} <= ran
    assert trained(ran) == set()
    assert not (project.folder / "metrics/variants/baseline.json").exists()
    assert "| baseline" not in project.text("metrics/README.md")
    assert {
        row["model"] for row in csv.DictReader(project.text("metrics/plots/by_domain.tsv").splitlines(), delimiter="\t")
    } == {"both", "ngram", "release"}


def test_a_run_from_the_wheel_gives_identical_metrics_and_follows_an_upgrade(project, tmp_path):
    pip = (sys.executable, "-m", "pip", "--quiet")
    project.run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT)
    project.run(*pip, "install", "--no-deps", "--target", tmp_path / "site", *tmp_path.glob("*.whl"))
    second = Project(tmp_path / "second", package=tmp_path / "site")
    second.folder.mkdir()
    second.run(sys.executable, "-m", "ohae.cli.main", "init", ".", "--preset", "sample")
    for name in ("params.yaml", "data/sample/formal.txt"):
        shutil.copy(project.folder / name, second.folder / name)
    second.repro("report")
    results = second.results()
    assert "metrics/variants/both.json" in results
    assert [name for name, content in results.items() if content != project.results()[name]] == []

    with (tmp_path / "site/ohae/report/thesis_page.py").open("a", encoding="utf-8") as upgraded:
        upgraded.write("# A later release.\n")
    assert second.repro("report") == {"fingerprint", "report"}


def test_adding_a_seed_trains_only_that_seed(project):
    project.set({"seeds": [0, 1]})
    assert trained(project.repro("train", "member", "ngram")) == {"train@both-1"}
    assert project.json("data/curves/both/0.json") != project.json("data/curves/both/1.json")


def test_a_misspelt_parameter_stops_the_run_before_any_training(project):
    project.set({"train.epoch": 3})
    failed = project.dvc("repro", check=False)
    assert failed.returncode
    assert "train.epoch is not a parameter" in failed.stderr
    assert "Running stage 'train" not in failed.stdout
