"""The `paper` and `own` presets through the real DVC, with a tiny encoder and the sample corpus."""

import csv
import socket
import sys

import openpyxl
import pytest
from ruamel.yaml import YAML

from ohae.corpora.records import read_records
from ohae.pipeline.init.presets import PRESETS
from support import checkpoints
from support.layouts import add_naver
from support.project import ROOT, Project
from support.site import serve

SAMPLE = YAML(typ="safe").load(PRESETS / "sample.yaml")
SAMPLE_FILES = SAMPLE["sources.files"]
NEWS_ONLY = {"sources.published": {}, "domains": {"news": {"max_documents": None}}, "sample.substitute_in": []}
NEWS_ONLY |= {"release.packaged": SAMPLE["release.packaged"] | {"pool": {}, "recipe": {}}, "bootstrap.resamples": 50}
NEWS_ONLY |= {"release.blend.linear": {"rows": 20_000, "harmless": {"news": 0.3}}}


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return checkpoints.klue_bert(tmp_path_factory.mktemp("checkpoint"))


def test_paper_runs_its_exact_settings_and_says_that_it_selected_on_dev(tmp_path, checkpoint):
    project = Project.checkout(tmp_path, "paper")
    project.use_checkpoint(checkpoint)
    files = {name: SAMPLE_FILES[name] for name in ("comments", "news_lines")}
    project.set(NEWS_ONLY | {"sources.files": files, "augment.pools": {}, "prepare.dev_share": 0.2})
    project.set({"variants": {"soc_id": project.params()["variants"]["soc_id"]}, "comparisons.rows": {}})
    project.set({"members.boosted.xgb_hate.trees": 3})
    project.repro("evaluate", "save", "boost@xgb_hate")
    metrics = project.json("metrics/variants/soc_id.json")
    assert "Selected on dev" in metrics["note"]
    assert metrics["dev"] == project.json("metrics/valid/soc_id.json")["valid"]
    assert project.json("data/curves/soc_id/0.json")[-1]["penalty"] > 0
    assert project.json("data/models/members/xgb_hate/ohae.json")["tasks"].keys() == {"hate"}


def test_a_spreadsheet_and_a_scraped_site_become_an_evaluated_model(tmp_path, checkpoint):
    project = Project.checkout(tmp_path, "own")
    project.use_checkpoint(checkpoint)
    workbook = openpyxl.Workbook()
    for row in (["Moderation log"], [], [" Text", "LABEL"]):
        workbook.active.append(row)
    for row in csv.DictReader(project.text("data/sample/comments.tsv").splitlines(), delimiter="\t"):
        workbook.active.append([row["text"], "OK " if row["bias"] == "none" else "Hate"])
    (tmp_path / "data/own").mkdir()
    workbook.save(tmp_path / "data/own/comments.xlsx")
    (tmp_path / "words.txt").write_text("주민\n", encoding="utf-8")
    articles = project.text("data/sample/news.txt").splitlines()
    project.set(NEWS_ONLY | {"sources.files.words": {"use": "keywords", "path": "words.txt"}, "augment.pools": {}})
    project.set({"variants": {"baseline": {"augment": []}}, "scrape.delay_seconds": 0})
    with serve() as site:
        project.set({"sources.sites": {"naver": add_naver(site, {"2020-03-02": articles})}})
        ran = project.repro("report")

    assert project.json("metrics/scrape/naver.json")["documents"] == len(articles)
    test_set = read_records(tmp_path / "data/sets/test/news.jsonl")
    assert len(test_set) > 10
    assert all(record.source == "naver" and record.text in articles for record in test_set)
    assert project.json("data/keywords.json")["lists"]["words"] == ["주민"]
    assert project.json("metrics/variants/baseline.json").keys() >= {"dev", "news"}
    assert sum(sum(counts.values()) for counts in project.json("metrics/data/comments.json")["binary"].values()) == 300
    every_stage = project.dvc("stage", "list", "--name-only").stdout.split()
    assert set(every_stage) - ran == {"fingerprint", "describe", "explain", "audit"}

    workbook.active.append(["새로 적은 댓글", "spam"])
    workbook.save(tmp_path / "data/own/comments.xlsx")
    assert "comments.xlsx, row 304: 'label' has the unknown label 'spam'" in project.dvc("repro", check=False).stderr


def test_without_the_corpora_dvc_names_the_file_and_run_py_turns_to_the_sample(tmp_path, monkeypatch, capfd):
    project = Project.checkout(tmp_path, "cpu")
    project.environment["OHAE_MIRROR"] = str(tmp_path / "nowhere")
    failed = project.dvc("repro", "fetch@apeach", check=False)
    assert failed.returncode
    assert "APEACH/test.csv" in failed.stderr

    def python(*arguments, cwd=tmp_path):
        if arguments[:2] == ("-m", "ohae.project.repro"):
            repro_folders.append(cwd)
            return 0
        return project.run(sys.executable, *arguments, check=False).returncode

    repro_folders = []
    monkeypatch.syspath_prepend(ROOT)
    monkeypatch.setattr("run.python", python)
    monkeypatch.setattr("run.SAMPLE", tmp_path / "sample-run")
    # A mirror that is merely wrong is the user's mistake, and no reason to run the sample.
    assert sys.modules["run"].run_pipeline([]) == 2
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        project.environment["OHAE_MIRROR"] = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        assert sys.modules["run"].run_pipeline([]) == 0
    assert repro_folders == [tmp_path / "sample-run"]
    assert "OHAE_MIRROR" in capfd.readouterr().err
    assert Project(tmp_path / "sample-run").params()["note"].startswith("SAMPLE")
    assert project.params()["note"] == ""
