import os
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from ohae.cli.main import app
from ohae.errors import OhaeError
from ohae.project.presets import apply_preset, preset_names
from ohae.project.scaffold import init_project
from support.project import ROOT, Project


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    return Project(tmp_path)


def check(project):
    command = [sys.executable, ROOT / "stages" / "check.py"]
    return subprocess.run(command, cwd=project.folder, capture_output=True, encoding="utf-8", env=os.environ)


@pytest.mark.parametrize("name", preset_names())
def test_every_preset_is_valid_and_cpu_undoes_it_with_the_users_edits_kept(project, name):
    project.set({"train.epochs": 7, "seeds": [3]})
    before = project.params()
    apply_preset(project.folder, "paper")
    apply_preset(project.folder, name)
    assert check(project).returncode == 0
    assert ("Selected on dev" in project.text("data/note.txt")) == (name == "paper")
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
    assert "# The `cpu` preset." in project.text("params.yaml")


OWN = {"use": "labelled", "path": "a.csv", "label": "label", "hate": 1, "not_hate": 0}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"train.learnig_rate": 0.1}, "train.learnig_rate is not a parameter"),
        ({"trian": {}}, "trian is not a parameter"),
        ({"variants.soc_id.soc.alpha": -1}, "variants.soc_id.soc.alpha: Input should be greater than or equal to 0"),
        ({"variants.aug_ugt.augment": ["utg"]}, "variants.aug_ugt.augment: utg is unknown"),
        ({"variants.ngram": {}}, "the name ngram is reserved"),
        ({"members.encoders.minilm.head": "stock"}, "members.encoders.minilm: head: stock needs pooling: cls"),
        ({"ensemble.tasks.hate.members": ["minilm", "nobody"]}, "ensemble.tasks.hate.members: nobody is unknown"),
        ({"comparisons.rows.frozen.change": {"frozn": True}}, "comparisons.rows.frozen"),
        ({"sources.published.park.use": "sport"}, "sources.published.park.use: sport is unknown"),
        ({"sources.files.ours": OWN}, "set prepare.own_mapping and prepare.mapping both to targeted"),
        ({"sources.files.ours": OWN, "sources.published.beep.use": "unlabelled"}, "`ohae preset own` drops them"),
    ],
)
def test_a_bad_parameter_is_refused_by_name_in_one_line(project, change, message):
    project.set(change)
    done = check(project)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert message in done.stderr


def test_sample_is_refused_where_it_would_overwrite_real_figures(project, monkeypatch):
    (project.folder / "metrics/variants").mkdir(parents=True)
    (project.folder / "metrics/variants/baseline.json").write_text("{}", encoding="utf-8")
    monkeypatch.chdir(project.folder)
    assert isinstance(CliRunner().invoke(app, ["preset", "sample"]).exception, OhaeError)
    assert project.params()["note"] == ""


def test_init_refreshes_only_its_own_unchanged_files(tmp_path, monkeypatch):
    release, folder = tmp_path / "release", tmp_path / "project"
    init_project(release)
    monkeypatch.setattr("ohae.project.scaffold.TEMPLATE", release)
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
