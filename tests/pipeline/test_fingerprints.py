"""The lists of code that stages depend on. tests/pipeline sets them against what the stages really load."""

import re
import shutil
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from ohae.pipeline import fingerprints
from ohae.pipeline.source_code import statements_of
from support.project import ROOT, Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    shutil.copytree(ROOT / "stages", tmp_path / "stages")
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)


def lists(project):
    statements_of.cache_clear()
    fingerprints.write_fingerprints()
    folder = project.folder / "data/code"
    return {
        path.relative_to(folder).with_suffix("").as_posix(): path.read_text("utf-8") for path in folder.rglob("*.txt")
    }


def changed(before, after):
    return {name for name in after if after[name] != before.get(name)}


def test_every_stage_depends_on_its_own_list():
    for path in [ROOT / "dvc.yaml", *ROOT.glob("experiments/*/dvc.yaml")]:
        for stage in YAML(typ="safe").load(path)["stages"].values():
            stage = stage.get("do", stage)
            script = re.search(r" stages/(\w+)\.py", stage["cmd"])[1]
            assert script == "fingerprint" or f"data/code/{script}.txt" in stage["deps"]


def test_a_list_holds_parent_packages_and_package_data_and_no_unrelated_code(project):
    listed = {name: text.split()[1::2] for name, text in lists(project).items()}
    assert {"ohae/__init__.py", "ohae/corpora/__init__.py", "ohae/corpora/published.tsv"} <= set(listed["fetch"])
    assert "ohae/corpora/written/frames/general.tsv" in listed["mitigations"]
    unrelated = ("ohae/evaluation", "ohae/sampling", "ohae/report", "ohae/models/card.py")
    for script in ("train", "train_member"):
        code = [name for name in listed[script] if not name.endswith(("/__init__.py", "/settings.py"))]
        assert [name for name in code if name.startswith(unrelated)] == []


def test_a_librarys_version_changes_the_lists_of_the_stages_that_use_it(project, monkeypatch):
    before, real = lists(project), fingerprints._version
    assert re.search(r"(?m)^\d[\d.]*  xgboost$", before["boost"])  # It is installed as xgboost-cpu.
    monkeypatch.setattr(fingerprints, "_version", lambda name: "0.0" if name in ("xgboost", "rich") else real(name))
    assert changed(before, lists(project)) == {"boost", "comparisons", "kinds/boosted"}


def test_a_plug_in_and_a_local_checkpoint_change_only_their_own_lists(project):
    (project.folder / "checkpoint").mkdir()
    project.set({"variants.mine": {"mine": {"file": "mine.py"}}, "encoders.local": {"checkpoint": "checkpoint"}})
    project.set({"release.packaged.recipe.mine": {"file": "mine.py"}})
    project.append("mine.py", "WEIGHT = 2\n")
    before = lists(project)
    project.append("mine.py", "# A comment.\n")
    assert lists(project) == before
    project.append("mine.py", "WEIGHT = 3\n")
    project.append("checkpoint/model.safetensors", "new weights")
    assert changed(before, lists(project)) == {"variants/mine", "mitigations", "encoders/local"}


def test_fitting_the_trees_imports_no_torch():
    command = [sys.executable, "-c", "import sys, boost; print('torch' in sys.modules)"]
    assert subprocess.run(command, cwd=ROOT / "stages", capture_output=True, text=True).stdout == "False\n"
