"""Every kind of stage is broken in every way, through the real DVC. The results must be an unbroken run's."""

import sys

import pytest

from support import checkpoints
from support.project import Project

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults are injected by a forking server")

KINDS = {
    "read_file": "read_file@comments",
    "sentences": "sentences@news",
    "encoder": "encoder@minilm2",
    "train": "train@baseline-0",
    "score": "score@baseline-0-test",
    "evaluate": "evaluate",
    "ensemble": "ensemble@hate",
}
TARGETS = ("evaluate", "ensemble_report")


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return checkpoints.klue_bert(tmp_path_factory.mktemp("checkpoint"))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, checkpoint):
    project = Project.lean(tmp_path_factory.mktemp("unbroken"), checkpoint)
    project.repro(*TARGETS)
    return project


def test_after_a_kill_an_interrupt_and_a_full_disk_in_each_kind_of_stage(unbroken, checkpoint, tmp_path):
    project = Project.lean(tmp_path, checkpoint)
    for script, stage in KINDS.items():
        for fault in ("SIGKILL", "SIGINT", "full_disk"):
            project.environment["TEST_FAULT"] = f"{script}:{fault}"
            # Had the last fault left outputs that pass as whole, this would skip the stage and succeed.
            failed = project.dvc("repro", stage, *(["--single-item"] if fault != "SIGKILL" else []), check=False)
            assert failed.returncode, (stage, fault)
            assert f"Running stage '{stage}'" in failed.stdout
            assert "Traceback" not in failed.stderr
            assert fault != "full_disk" or "File too large" in failed.stderr
    del project.environment["TEST_FAULT"]
    project.repro(*TARGETS)
    assert project.results() == unbroken.results()
    assert not list((tmp_path / "data").rglob(".partial-*"))


def test_damaged_inputs_are_made_again(unbroken):
    before = unbroken.results()
    inputs = ["sources/comments.jsonl", "sentences/news.jsonl", "encoders/minilm2/model.safetensors"]
    inputs += ["trained/variants/baseline/0/model/model.safetensors", "logits/test/variants/baseline/0/dev.json"]
    whole = {path: path.read_bytes() for path in (unbroken.folder / "data" / name for name in inputs)}
    for path, content in whole.items():
        path.write_bytes(content[: len(content) // 2])
    unbroken.repro(*TARGETS)
    assert unbroken.results() == before
    assert all(path.read_bytes() == content for path, content in whole.items())
