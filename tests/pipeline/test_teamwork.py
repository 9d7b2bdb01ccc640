"""Two people, two branches and a remote, through the real git and DVC. The tests run in order."""

import json

import boto3
import pytest
from moto.server import ThreadedMotoServer

from support import checkpoints
from support.project import Project

TARGETS = ("report", "ensemble_report")


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """Has run `main`, and `weak`, which hardly trains and has a smaller test set. It pushed both to a folder."""
    checkpoint = checkpoints.klue_bert(tmp_path_factory.mktemp("checkpoint"))
    project = Project.lean(tmp_path_factory.mktemp("first"), checkpoint)
    project.dvc("remote", "add", "--default", "team", str(tmp_path_factory.mktemp("remote")))
    project.repro(*TARGETS)
    project.commit()
    project.git("switch", "--create", "weak")
    project.set({"train.learning_rate": 1e-9, "sample.longest": 34})
    project.repro(*TARGETS)
    project.commit()
    project.git("switch", "main")
    project.dvc("checkout", "--allow-missing", *TARGETS, "--with-deps")
    project.dvc("push", "--all-branches", "--run-cache")
    return project


def clone(project, folder):
    project.git("clone", "--quiet", ".", str(folder))
    return Project(folder)


@pytest.fixture(scope="module")
def second(first, tmp_path_factory):
    return clone(first, tmp_path_factory.mktemp("second"))


def test_branches_diff_without_a_pull(second):
    params = json.loads(second.dvc("params", "diff", "main", "origin/weak", "--json").stdout)["params.yaml"]
    assert params.keys() == {"train.learning_rate", "sample.longest"}
    metrics = json.loads(second.dvc("metrics", "diff", "main", "origin/weak", "--json").stdout)
    assert metrics["metrics/variants/baseline.json"]["dev.auc"]["diff"] < -0.1
    plots = json.loads(second.dvc("plots", "diff", "main", "origin/weak", "--json").stdout)["data"]
    assert set(plots["False positives by domain"][0]["revisions"]) == {"main", "origin/weak"}


def test_without_the_logits_compare_gives_plain_differences_and_says_what_to_fetch(second, tmp_path):
    second.dvc("remote", "add", "--local", "--default", "empty", str(tmp_path))
    done = second.ohae("compare", "main", "origin/weak", "--fail-on-worse", check=False)
    (second.folder / ".dvc/config.local").unlink()
    assert "| train.learning_rate | 0.005 | 1e-09 |" in done.stdout
    [row] = [line for line in done.stdout.splitlines() if line.startswith("| baseline | dev.auc")]
    assert row.endswith("| – | – |")
    assert (done.returncode, "cannot judge" in done.stderr) == (2, True)
    second.run(*done.stdout.split("`")[1].split())
    assert len(list((second.folder / ".dvc/cache/files").glob("*/*/*"))) == 3


def test_compare_pairs_the_common_rows_and_fails_on_a_regression_only(second):
    worse = second.ohae("compare", "main", "origin/weak", "--fail-on-worse", check=False)
    [row] = [line for line in worse.stdout.splitlines() if line.startswith("| baseline | dev.auc")]
    assert f"| {second.json('metrics/variants/baseline.json')['dev']['auc']:.3f} |" in row
    assert row.endswith("| worse, one seed |")
    assert "The news sets differ" in worse.stdout
    assert worse.returncode == 1
    same = second.ohae("compare", "origin/weak", "--fail-on-worse", "--model", "hate/selected")
    assert "1 figures are unchanged" in same.stdout
    unknown = second.ohae("compare", "nowhere", check=False)
    assert (unknown.returncode, len(unknown.stderr.splitlines())) == (2, 1)


def test_a_clone_pulls_and_runs_nothing(first, second):
    second.dvc("pull", "--run-cache", "--allow-missing")
    assert second.repro(*TARGETS) == set()
    weights = "data/models/release/model.safetensors"
    assert (second.folder / weights).read_bytes() == (first.folder / weights).read_bytes()


def test_a_colleagues_run_of_the_same_settings_is_reused(first, second):
    second.set({"train.learning_rate": 1e-9})
    ran = second.repro("--pull", "save")
    assert not {stage for stage in ran if stage.startswith(("train", "encoder"))}
    assert second.json("data/curves/baseline/0.json") != first.json("data/curves/baseline/0.json")
    second.git("checkout", ".")
    second.dvc("checkout", "--allow-missing")


def test_an_experiment_is_run_shared_and_compared(first, second):
    second.git("config", "user.name", "test")
    second.git("config", "user.email", "test@example.invalid")
    second.dvc("exp", "run", "evaluate", "--name", "strict", "-S", "release.threshold=at_recall")
    second.dvc("exp", "push", "origin", "strict")
    assert '| release.threshold | "best_f1" | "at_recall" |' in first.ohae("compare", "main", "strict").stdout


def test_an_s3_remote_with_local_credentials(first, tmp_path, monkeypatch):
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        url = "http://{}:{}".format(*server.get_host_and_port())
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        first.environment["AWS_EC2_METADATA_DISABLED"] = "true"
        boto3.client(
            "s3", "us-east-1", endpoint_url=url, aws_access_key_id="k", aws_secret_access_key="s"
        ).create_bucket(Bucket="team")
        first.dvc("remote", "add", "--default", "bucket", "s3://team/ohae")
        first.dvc("remote", "modify", "bucket", "endpointurl", url)
        secrets = "['remote \"bucket\"']\naccess_key_id = k\nsecret_access_key = hidden\n"
        (first.folder / ".dvc/config.local").write_text(secrets, encoding="utf-8")
        first.commit()
        first.dvc("push")

        third = clone(first, tmp_path)
        assert not (third.folder / ".dvc/config.local").exists()
        (third.folder / ".dvc/config.local").write_text(secrets, encoding="utf-8")
        third.dvc("pull", "--allow-missing")
        assert third.repro(*TARGETS) == set()
    finally:
        server.stop()
