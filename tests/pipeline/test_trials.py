"""The release's whole recipe and the trials, through the real DVC, on the sample corpus."""

import shutil
import sys

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import ohae
from ohae.corpora.records import read_records
from support import checkpoints
from support.project import ROOT, Project
from support.tracing import undeclared

TRIALS = "experiments/trials/dvc.yaml"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    checkpoint = checkpoints.klue_bert(tmp_path_factory.mktemp("checkpoint"))
    project = Project.lean(tmp_path_factory.mktemp("project"), checkpoint)
    shutil.copytree(ROOT / "experiments", project.folder / "experiments", ignore=shutil.ignore_patterns("*.lock"))
    files = {"formal": {"use": "augmentation", "path": "data/sample/formal.txt"}}
    files["chat_lines"] = {"use": "conversation", "path": "data/sample/conversation.txt"}
    project.set({"domains.conversation": {"max_documents": None}})
    project.set({"sources.files": project.params()["sources"]["files"] | files, "augment.pools": {"formal": 40}})
    # An encoder that learns nothing, so that the blend wins.
    project.set({"train.learning_rate": 1e-9, "train.epochs": 1, "release.blend.shares": [0.5]})
    amounts, left_out = {"pools": ["formal"], "percents": [50]}, {"domains": {"none": [], "news": ["formal"]}}
    restyle = {"endings": ["."], "ending_share": 0, "inside_share": 0.5}
    recipe = {"augment": ["formal"], "false_alarms": {"amounts": {"news": 5, "conversation": 5}}, "restyle": restyle}
    project.set({"variants.baseline": recipe})
    trials = {"train": {}, "methods": {"plain": recipe}, "amounts": amounts, "left_out": left_out}
    project.set({"trials": trials | {"released": "baseline", "seeds": [1]}})
    project.traces = tmp_path_factory.mktemp("traces")
    project.environment["TEST_TRACE"] = str(project.traces)
    project.repro(TRIALS, "evaluate")
    del project.environment["TEST_TRACE"]
    return project


@pytest.mark.skipif(sys.platform != "linux", reason="the stages are traced by a forking server")
def test_each_stage_imports_opens_and_reads_only_what_it_declares(project):
    assert undeclared(project.folder, project.traces, ["dvc.lock", "experiments/trials/dvc.lock"]) == {}


def test_a_domain_that_is_left_out_gives_no_text(project):
    def sources_in(trial):
        rows = " ".join(
            r.text for r in read_records(project.folder / f"data/trials/left_out/inputs/{trial}/rows.jsonl")
        )
        lines = {
            name: project.text(f"data/sample/{name}.txt").splitlines() for name in ("news", "formal", "conversation")
        }
        return {name for name in lines if any(line.rstrip(".?") in rows for line in lines[name])}

    assert sources_in("none") == {"news", "formal", "conversation"}
    assert sources_in("news") == {"conversation"}


def test_a_released_blend_predicts_what_was_reported_and_holds_an_encoder_that_loads_alone(project):
    assert project.json("metrics/release/choice.json")["ngram_share"] == 0.5
    dev, folder = read_records(project.folder / "data/comments/dev.jsonl"), project.folder / "data/models/release"
    texts, labels = [record.text for record in dev], [record.labels["hate"] for record in dev]
    blend, alone = (
        roc_auc_score(labels, [p.score for p in ohae.load(path).predict(texts)])
        for path in (folder, folder / "members/encoder")
    )
    assert blend == pytest.approx(project.json("metrics/variants/release.json")["dev"]["auc"], abs=0.002)
    assert alone == pytest.approx(project.json("metrics/variants/baseline.json")["dev"]["auc"], abs=0.02)


def test_a_trial_with_a_variants_settings_has_its_figures(project):
    baseline, plain = (
        project.json("metrics/variants/baseline.json"),
        project.json("metrics/trials/methods.json")["plain"],
    )
    assert plain["dev auc"] == baseline["dev"]["auc"]
    assert plain["news fpr_at_recall"] == baseline["news"]["fpr_at_recall"]
    assert (
        project.json("metrics/trials/left_out.json")["with all"]["dev f1"]
        == (project.json("metrics/variants/release.json")["dev"]["f1"])
    )


def test_the_spread_is_over_the_default_runs_seed_and_the_trials(project):
    seeds = project.json("metrics/trials/seeds.json")
    aucs = [seeds[f"baseline, seed {seed}"]["dev auc"] for seed in (0, 1)]
    assert aucs[0] != aucs[1]
    assert seeds["baseline, sd"]["dev auc"] == pytest.approx(np.std(aucs, ddof=1), abs=0.001)


def test_an_amount_is_named_by_its_rows(project):
    added = len(read_records(project.folder / "data/contexts/augment/formal.jsonl")) // 2
    assert project.json("metrics/trials/amounts.json").keys() == {"plain", f"formal, {added}", "note"}


def test_a_changed_test_set_retrains_and_recalibrates_no_trial(project):
    rejected = read_records(project.folder / "data/sets/test/news.jsonl")[0]
    project.append("data/verdicts.tsv", f"{rejected.id}\thateful\tperson\n")
    ran = {stage.removeprefix(f"{TRIALS}:") for stage in project.repro(TRIALS)}
    assert {"score_method@plain", "score_left_out@news", "report_seeds"} <= ran
    assert {stage for stage in ran if not stage.startswith(("score", "report"))} == {"sample", "suite_test"}


def test_a_changed_file_in_a_local_checkpoint_prepares_the_encoder_again(project):
    project.append(f"{project.params()['encoders']['minilm2']['checkpoint']}/config.json", "\n")
    assert project.stale("encoder", "sentences") == {"encoder@minilm2"}
