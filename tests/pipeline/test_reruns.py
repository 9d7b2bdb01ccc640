"""One project through the real DVC. The tests run in order, each starting where the last one left it."""

import csv
import shutil
import sys

import pytest

from ohae.corpora.records import read_records
from ohae.models.loading import load_scorer
from ohae.text.normalise import fingerprint
from support import checkpoints
from support.project import ROOT, Project
from support.tracing import undeclared

DOMAINS = ("petition", "news", "conversation")
PLANTED = (checkpoints.SAMPLE / "news.txt").read_text(encoding="utf-8").splitlines()[:15]
PLUGIN = """
from ohae.training.mitigation import Mitigation


class Doubled(Mitigation):
    word: str

    def rows(self, records, resources, rng):
        return [r.tagged(weight=2) if self.word in r.text else r for r in records]
"""


def trained(stages):
    return {stage for stage in stages if stage.startswith(("train@", "member@", "ngram", "boost@", "distil"))}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.checkout(tmp_path_factory.mktemp("project"), "sample")
    project.use_checkpoint(checkpoints.multilingual(tmp_path_factory.mktemp("checkpoint")))
    # Some of these would be test sentences, were they not in an augmentation pool too.
    with (project.folder / "data/sample/formal.txt").open("a", encoding="utf-8") as pool:
        pool.write("\n".join(PLANTED))
    both = {"augment": ["formal"], "soc": {"keywords": "pmi", "alpha": 0.1, "occurrences": 2}}
    robust = project.params()["variants"]["robust"]
    project.set({"variants": {"baseline": {"augment": []}, "both": both, "robust": robust}})
    further = {"use": "supplementary", "path": "further.tsv", "label": "label", "hate": "1", "not_hate": "0"}
    rows = [f"{'저 멍청이' if n % 2 else '맑은 하늘'} 사진 {n}호\t{n % 2}\n" for n in range(60)]
    project.append("further.tsv", "".join(["text\tlabel\n", *rows]))
    project.set({"sources.files.further": further, "variants.robust.supplement": {"once": ["further"]}})
    project.set({"split.supplementary": {"further": {"valid": 0.3, "test": 0.3}}})
    project.set({"ensemble.tasks": {"hate": {"members": ["minilm", "ngram"]}}})
    project.set({"release.packaged.recipe.written.fills": 0})  # It still opens the files, and adds no rows.
    project.set({"explain.sentences": {"only": "여자가 왔다"}})
    project.traces = tmp_path_factory.mktemp("traces")
    project.environment["TEST_TRACE"] = str(project.traces)
    project.repro()
    del project.environment["TEST_TRACE"]
    return project


@pytest.mark.skipif(sys.platform != "linux", reason="the stages are traced by a forking server")
def test_each_stage_imports_opens_and_reads_only_what_it_declares(project):
    assert undeclared(project.folder, project.traces, ["dvc.lock"]) == {}


def test_the_metrics_follow_the_contract_and_are_marked_as_a_sample(project):
    for name in ("baseline", "both", "ngram", "constant", "release", "packaged"):
        metrics = project.json(f"metrics/variants/{name}.json")
        assert metrics["dev"].keys() >= {"f1", "macro_f1", "auc", "recall"}
        assert metrics["elsewhere"].keys() >= {"auc", "recall"}
        assert all(metrics[domain].keys() >= {"accuracy", "fpr_at_recall", "unreviewed"} for domain in DOMAINS)
        assert project.json(f"metrics/valid/{name}.json").keys() >= {"valid", *DOMAINS, "note"}
    assert project.json("metrics/variants/ngram.json")["dev"]["auc"] > 0.7
    assert project.json("metrics/tasks/hate.json").keys() == {
        "best_single",
        "equal",
        "vote",
        "weighted",
        "shrunk",
        "selected",
        "note",
    }
    readable = [content for name, content in project.results().items() if name.endswith((".json", ".md"))]
    assert all(b"SAMPLE" in content for content in readable)
    assert "SAMPLE" in project.text("data/report/audit.html")


def test_no_held_out_sentence_is_in_any_training_input(project):
    data = project.folder / "data"
    held_out = [r for pattern in ("suites/*/*", "challenge/*") for p in data.glob(pattern) for r in read_records(p)]
    inputs = [*data.glob("training/*/rows.jsonl"), *data.glob("domains/pool/*"), data / "comments/tasks/train.jsonl"]
    inputs += data.glob("distillation/*.jsonl")
    seen = {fingerprint(record.text) for path in inputs for record in read_records(path)}
    assert seen & set(map(fingerprint, PLANTED))
    assert len(held_out) > 200
    assert not seen & {fingerprint(record.text) for record in held_out}


def test_a_saved_ensemble_predicts_what_was_reported_after_it_is_moved(project, tmp_path):
    model = load_scorer(shutil.copytree(project.folder / "data/models/ensembles/hate", tmp_path / "moved"))
    texts = [record.text for record in read_records(project.folder / "data/comments/tasks/dev.jsonl")]
    reported = project.json("data/logits/ensembles/hate/selected/dev.json")["logits"]["hate"]
    assert model.logits(texts)["hate"].argmax(axis=1).tolist() == [row.index(max(row)) for row in reported]


def test_a_second_repro_runs_nothing(project):
    assert project.repro() == set()


def test_dvc_draws_the_plots(project):
    assert "False positives by domain" in project.dvc("plots", "show", "--json").stdout


def test_a_comment_a_docstring_and_formatting_rerun_nothing(project):
    for path in (*project.folder.glob("src/ohae/**/*.py"), *project.folder.glob("stages/*.py")):
        code = path.read_text(encoding="utf-8")
        path.write_text(code.replace('"""', '"""Reworded. ', code.startswith('"""')) + "\n\n# A comment.\n", "utf-8")
    assert project.stale("dvc.yaml") == set()


def test_a_change_to_the_cards_retrains_nothing(project):
    project.append("src/ohae/models/card.py", "CHANGED = True\n")
    ran = project.repro("save", "save_member", "ngram_member", "release")
    assert {"save@baseline-0", "release"} <= ran
    # An n-gram model is fitted in a second, by the stage that writes its card.
    assert trained(ran) == {"ngram", "ngram_member@ngram"}


def test_a_changed_test_set_retrains_nothing_and_leaves_the_release_alone(project):
    project.repro("evaluate")
    rejected = read_records(project.folder / "data/sets/test/news.jsonl")[0]
    project.append("data/verdicts.tsv", f"{rejected.id}\thateful\tperson\n")
    ran = project.repro("evaluate")
    assert {"sample", "suite_test", "score_release@test", "evaluate"} <= ran
    assert {stage for stage in ran if not stage.endswith("test")} == {"sample", "evaluate"}


def test_changing_one_alpha_retrains_only_that_variant(project):
    before = project.json("data/curves/both/0.json")
    project.set({"variants.both.soc.alpha": 0.5})
    assert trained(project.repro("save", "member", "ngram")) == {"train@both-0"}
    assert project.json("data/curves/both/0.json") != before


def test_a_removed_variant_leaves_the_report_and_new_test_sets_or_weights_retrain_nothing(project):
    assert "baseline" in project.text("metrics/plots/by_domain.tsv")
    project.set({"variants": {"both": project.params()["variants"]["both"]}, "sample.seed": 1, "sample.most": 10})
    project.set({"sample.longest": 40, "ensemble.steps": 10})
    ran = project.repro("report", "ensemble_report")
    assert {"sample", "score@both-0-test", "evaluate", "report", "ensemble@hate"} <= ran
    assert trained(ran) <= {"distil"}  # The valid sets changed too, and with them the release that it imitates.
    assert not (project.folder / "metrics/variants/baseline.json").exists()
    assert "| baseline" not in project.text("metrics/README.md")
    assert {
        row["model"] for row in csv.DictReader(project.text("metrics/plots/by_domain.tsv").splitlines(), delimiter="\t")
    } == {"both", "ngram", "release", "packaged"}


def test_a_run_from_the_wheel_gives_identical_metrics_and_follows_an_upgrade_and_a_plug_in(project, tmp_path):
    pip = (sys.executable, "-m", "pip", "--quiet")
    project.run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT)
    project.run(*pip, "install", "--no-deps", "--target", tmp_path / "site", *tmp_path.glob("*.whl"))
    second = Project(tmp_path / "second", package=tmp_path / "site")
    second.folder.mkdir()
    second.run(sys.executable, "-m", "ohae.cli.main", "init", ".", "--preset", "sample")
    for name in ("params.yaml", "data/sample/formal.txt", "data/verdicts.tsv", "further.tsv"):
        shutil.copy(project.folder / name, second.folder / name)
    second.repro("report")
    results = second.results()
    assert "metrics/variants/both.json" in results
    assert [name for name, content in results.items() if content != project.results()[name]] == []

    second.append(tmp_path / "site/ohae/report/thesis_page.py", "LATER_RELEASE = True\n")
    assert second.repro("report") == {"report"}

    second.append("mine.py", PLUGIN)
    second.set({"variants.mine": {"doubled": {"file": "mine.py", "word": "여자"}}})
    assert trained(second.repro("train")) == {"train@mine-0"}
    rows = read_records(second.folder / "data/training/mine/rows.jsonl")
    assert {("여자" in row.text, row.tag("weight")) for row in rows} == {(True, 2), (False, None)}
    (second.folder / "mine.py").write_text(PLUGIN.replace("weight=2", "weight=3"), encoding="utf-8")
    assert second.repro("train") == {"check", "assemble@mine", "train@mine-0"}


def test_adding_a_seed_trains_only_that_seed(project):
    project.set({"seeds": [0, 1]})
    assert trained(project.repro("save", "member", "ngram")) == {"train@both-1"}
    assert project.json("data/curves/both/0.json") != project.json("data/curves/both/1.json")


def test_a_misspelt_parameter_stops_the_run_before_any_training(project):
    project.set({"train.epoch": 3})
    failed = project.dvc("repro", check=False)
    assert failed.returncode
    assert "train.epoch is not a parameter" in failed.stderr
    assert "Running stage 'train" not in failed.stdout
