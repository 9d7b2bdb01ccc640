import contextlib
import hashlib
import runpy
import shutil
from pathlib import Path

import pytest
from dvc.repo import Repo
from typer.testing import CliRunner

from ohae.cli.main import app
from ohae.errors import OhaeError
from ohae.files import read_json, write_json
from ohae.pipeline.checks import check_trials, checked_parameters
from ohae.pipeline.init.presets import apply_preset, preset_names
from ohae.pipeline.init.scaffold import init_project
from support.project import ROOT, Project


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    return Project(tmp_path)


def check(project):
    """Both checks, with every file that the preset names in place. The result is the run's note."""
    for block in ("files", "pages"):
        for source in project.params()["sources"][block].values():
            if not (path := project.folder / source["path"]).exists():
                path.mkdir(parents=True)
    with contextlib.chdir(project.folder):
        runpy.run_path(str(ROOT / "stages/check.py"))["main"]()
        check_trials(checked_parameters())
    return project.text("data/note.txt")


@pytest.mark.parametrize("name", preset_names())
def test_every_preset_is_valid_and_cpu_undoes_it_with_the_users_edits_kept(project, name):
    project.set({"train.epochs": 7, "seeds": [3]})
    before = project.params()
    apply_preset(project.folder, "paper")
    apply_preset(project.folder, name)
    assert ("Selected on dev" in check(project)) == (name == "paper")
    apply_preset(project.folder, "cpu")
    assert project.params() == before


def test_paper_holds_the_thesis_settings(project):
    apply_preset(project.folder, "paper")
    params = project.params()
    thesis = {"pooling": "cls", "head": "linear", "learning_rate": 1e-5, "weight_decay": 0, "batch_size": 64}
    thesis |= {"epochs": 5, "validate_every": 200, "schedule": "halve_on_drop", "select_by": "f1"}
    assert thesis.items() <= params["train"].items()
    assert params["encoders"][params["train"]["encoder"]] == {"checkpoint": "klue/bert-base"}
    assert params["variants"]["soc_pmi"]["soc"] == {"keywords": "pmi", "alpha": 0.1, "occurrences": None}
    assert project.text("params.yaml").startswith("# The `paper` preset.")


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_init_gives_an_earlier_releases_parameters_every_key_that_dvc_reads(project, release):
    stored = ROOT / "tests/releases" / release / "params.yaml"
    shutil.copy(stored, project.folder)
    before = project.params()
    init_project(project.folder)
    after = project.params()
    assert project.text("params.old.yaml") == stored.read_text("utf-8")
    assert {key for key in after if after[key] != before.get(key)} == {"release", "trials", "compared", "members"}
    assert after["release"]["rule"] == before["release"].get("merit", before["release"].get("rule"))
    assert after["release"]["blend"]["shares"] == before["release"]["blend"]["shares"]
    assert after["variants"]["robust"] == before["variants"]["robust"]
    check(project)
    with Repo(str(project.folder)) as repo:
        read = [(each.params, each.read_params()) for stage in repo.index.stages for each in stage.params]
    assert read and all(set(keys) == values.keys() for keys, values in read)
    assert init_project(project.folder).written == []


@pytest.mark.parametrize("name", preset_names()[1:])
def test_a_preset_fits_the_first_releases_parameters(project, name):
    shutil.copy(ROOT / "tests/releases/0.1/params.yaml", project.folder)
    init_project(project.folder)
    before = project.params()
    apply_preset(project.folder, name)
    check(project)
    apply_preset(project.folder, "cpu")
    assert project.params() == before


def test_sample_is_refused_where_it_would_overwrite_real_figures(project, monkeypatch):
    (project.folder / "metrics/variants").mkdir(parents=True)
    (project.folder / "metrics/variants/baseline.json").write_text("{}", encoding="utf-8")
    monkeypatch.chdir(project.folder)
    assert isinstance(CliRunner().invoke(app, ["preset", "sample"]).exception, OhaeError)
    assert project.params()["note"] == ""


def test_init_refreshes_only_its_own_unchanged_files(tmp_path, monkeypatch):
    release, folder = tmp_path / "release", tmp_path / "project"
    init_project(release)
    monkeypatch.setattr("ohae.pipeline.init.scaffold.TEMPLATE", release)
    folder.mkdir()
    (folder / ".gitignore").write_text("mine", encoding="utf-8")
    init_project(folder, "sample")
    for path in (folder / "stages/train.py", release / "stages/train.py", release / "stages/score.py"):
        path.write_text(f"# {path.parents[1].name}", encoding="utf-8")
    outcome = init_project(folder, "paper")
    assert (outcome.written, outcome.kept) == (["stages/score.py"], ["stages/train.py"])
    project = Project(folder)
    assert [project.text(n) for n in ("stages/train.py", "stages/score.py", ".gitignore")] == [
        "# project",
        "# release",
        "mine",
    ]
    assert project.params()["note"].startswith("SAMPLE")


def test_init_removes_only_the_unchanged_files_that_an_earlier_release_wrote(tmp_path):
    init_project(tmp_path)
    for name in ("stages/common.py", "stages/edited.py", "stages/mine.py", "notes.txt"):
        (tmp_path / name).write_bytes(b"edited" if "edited" in name else b"old")
    written = dict.fromkeys(["stages/common.py", "stages/edited.py", "notes.txt"], hashlib.sha256(b"old").hexdigest())
    write_json(tmp_path / ".ohae-files.json", read_json(tmp_path / ".ohae-files.json") | written)
    assert init_project(tmp_path).removed == ["stages/common.py"]
    assert [name for name in (*written, "stages/mine.py") if not (tmp_path / name).exists()] == ["stages/common.py"]


def test_dvc_sees_the_own_data_of_a_project_from_an_earlier_release(project):
    project.git("init", "--quiet")
    project.append(".gitignore", "/data/*\n!/data/verdicts.tsv\n")
    init_project(project.folder)
    project.append("data/own.dvc", "outs:\n- path: own\n")
    with Repo(str(project.folder)) as repo:
        assert "own.dvc" in {Path(stage.path).name for stage in repo.index.stages}
    assert project.git("check-ignore", "data/own", "data/own.dvc", "data/judged/a.npz").stdout == "data/own\n"


def test_a_new_project_says_what_to_do_and_names_its_own_preset(tmp_path):
    assert "as README.md says" in CliRunner().invoke(app, ["init", str(tmp_path), "--preset", "own"]).stderr
    project = Project(tmp_path)
    assert project.params()["sources"]["files"]["comments"]["path"] in project.text("README.md")
    assert project.text("params.yaml").startswith("# The `own` preset.")
    assert "docs/" not in project.text("params.yaml") + project.text("README.md")
    assert project.text("dvc.yaml") == (ROOT / "dvc.yaml").read_text(encoding="utf-8")
    assert {"kmhas", "kosbi", "curse"} <= project.params()["sources"]["published"].keys()
