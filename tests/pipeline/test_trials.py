"""The release's whole recipe and the trials, through the real DVC, on the sample corpus."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import ohae
from ohae.corpora.records import read_records
from ohae.corpora.tasks import BINARY, class_indices
from support import checkpoints
from support.project import Project

TRIALS = "experiments/trials/dvc.yaml"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    checkpoint = checkpoints.klue_bert(tmp_path_factory.mktemp("checkpoint"))
    project = Project.lean(tmp_path_factory.mktemp("project"), checkpoint)
    files = {"formal": {"use": "augmentation", "path": "data/sample/formal.txt"}}
    project.set({"sources.files": project.params()["sources"]["files"] | files, "augment.pools": {"formal": 40}})
    # An encoder that learns nothing, so that the blend wins.
    project.set({"train.learning_rate": 1e-9, "train.epochs": 1, "release.blend.shares": [0.5]})
    amounts, left_out = {"pools": ["formal"], "percents": [50]}, {"train": {}, "domains": {"none": []}}
    trials = {"train": {}, "methods": {"plain": {}}, "amounts": amounts, "left_out": left_out}
    project.set({"trials": trials | {"released": "baseline", "seeds": [1]}})
    project.repro(TRIALS)
    return project


def test_a_released_blend_predicts_what_was_reported_and_holds_an_encoder_that_loads_alone(project):
    assert project.json("metrics/release/choice.json")["ngram_share"] == 0.5
    dev, folder = read_records(project.folder / "data/comments/dev.jsonl"), project.folder / "data/models/release"
    texts, labels = [record.text for record in dev], class_indices(dev, BINARY)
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
