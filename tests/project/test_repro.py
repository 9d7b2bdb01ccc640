"""run.py's way of running `dvc repro`, beside DVC's own, on a pipeline of toy stages."""

import shutil
import sys

import pytest
from dvc.repo import Repo
from ruamel.yaml import YAML

from ohae.project.repro.yaml_memory import YamlMemory, remembered_yaml
from support.project import ROOT, Project

PIPELINE = """
stages:
  write:
    foreach: [first, second]
    do:
      cmd: python stages/write.py ${item} a/long/argument/that/makes/the/command/wider/than/a/line/of/the/lock
      params: [settings]
      outs: ["${item}.txt"]
  shell:
    cmd: python stages/write.py third && echo joined
    deps: [first.txt, second.txt]
    outs: [third.txt]
"""
PARAMS = "settings: {rate: 0.00004, most: null, words: [여성, 'no', 뭐?], url: https://example.invalid/a, status: 0}\n"
STAGE = """
import atexit, multiprocessing, os, pathlib, sys
from beside import NAME

if sys.argv[1] == "first":
    from joblib import Parallel, delayed

    Parallel(n_jobs=2)(delayed(abs)(number) for number in range(2))
    atexit.register(lambda: print("workers at exit:", len(multiprocessing.active_children())))
print("telemetry off:", os.environ.get("HF_HUB_DISABLE_TELEMETRY"), "imported:", "torch" in sys.modules)
pathlib.Path(f"{sys.argv[1]}.txt").write_text(f"{__name__} {sys.argv} {NAME} {os.environ['DVC_STAGE']}")
sys.exit(3 if "status: 3" in pathlib.Path("params.yaml").read_text(encoding="utf-8") else 0)
"""


def toy(folder):
    (folder / "stages").mkdir()
    project = Project(folder, package=ROOT / "src")
    del project.environment["HF_HUB_DISABLE_TELEMETRY"]
    files = {"dvc.yaml": PIPELINE, "params.yaml": PARAMS, "stages/write.py": STAGE, "stages/beside.py": "NAME = 1"}
    for name, text in files.items():
        project.append(name, text)
    (folder / ".dvc").mkdir()
    project.append(".dvc/config", "[core]\nno_scm = true\nanalytics = false\ncheck_update = false\n")
    return project


def quickly(project, check=True):
    return project.run(sys.executable, "-m", "ohae.project.repro", check=check)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = toy(tmp_path_factory.mktemp("quick"))
    project.printed = quickly(project).stdout
    return project


def test_the_outputs_and_the_lock_are_byte_for_byte_those_of_dvc(project, tmp_path):
    plain = toy(tmp_path)
    plain.run(sys.executable, "-m", "dvc", "repro")
    for name in ("dvc.lock", "first.txt", "second.txt", "third.txt"):
        assert project.text(name) == plain.text(name)


@pytest.mark.skipif(sys.platform != "linux" or bool(shutil.which("nvidia-smi")), reason="stages are not forked here")
def test_plain_commands_are_forked_with_telemetry_off_and_others_get_a_shell(project):
    assert project.printed.count("telemetry off: 1 imported: True") == 2
    assert "imported: False\njoined" in project.printed


def test_a_stage_stops_its_idle_workers_and_runs_its_exit_hooks(project):
    assert "workers at exit: 0" in project.printed


def test_the_pipeline_the_lock_and_the_parameters_are_each_parsed_once(project, monkeypatch):
    parsed, load = [], YAML.load
    monkeypatch.setattr(YAML, "load", lambda self, text: parsed.append(text) or load(self, text))
    with remembered_yaml(YamlMemory()):
        for _ in range(2):
            with Repo(str(project.folder)) as repo:
                assert repo.status() == {}
    assert sorted(parsed) == sorted(map(project.text, ("dvc.yaml", "dvc.lock", "params.yaml")))


def test_a_failed_stage_stops_the_run_and_leaves_the_lock_alone(project):
    lock = project.text("dvc.lock")
    project.set({"settings.status": 3})
    failed = quickly(project, check=False)
    assert failed.returncode
    assert "exited with 3" in failed.stderr
    assert "write@second" not in failed.stdout
    assert project.text("dvc.lock") == lock
