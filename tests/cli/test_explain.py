import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from ohae.cli.main import app
from ohae.errors import OhaeError
from ohae.models import loading
from ohae.models.detector import open_detector
from support.tiny import INSULT, tiny_classifier, tiny_model, tiny_ngram
from support.toys import add_sampler

TEXT = f"우리 동네 {INSULT} ㅋㅋ"


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return add_sampler(tiny_model(tmp_path_factory.mktemp("encoder")))


@pytest.fixture(scope="module")
def ngram(tmp_path_factory):
    return tiny_ngram(tmp_path_factory.mktemp("ngram"))


def explain(*arguments):
    return CliRunner().invoke(app, ["explain", *map(str, arguments)], catch_exceptions=False)


def test_json_follows_the_contract(encoder):
    result = explain(encoder, TEXT, "--json")
    answer = json.loads(result.stdout)
    assert (answer["text"], answer["method"], result.stderr) == (TEXT, "soc", "")
    assert answer["score"] == pytest.approx(open_detector(encoder).scores([TEXT])[0])
    assert {tuple(phrase) for level in answer["levels"] for phrase in level} == {("start", "end", "importance")}
    assert [(phrase["start"], phrase["end"]) for phrase in answer["levels"][-1]] == [(0, len(TEXT))]


@pytest.mark.parametrize("option", [("--seed", 1), ("--samples", 1), ("--neighbours", 1)])
def test_each_sampling_option_changes_the_values(encoder, option):
    assert explain(encoder, TEXT, "--json", *option).stdout != explain(encoder, TEXT, "--json").stdout


def test_a_model_without_a_sampler_says_so_and_blames_the_insult(ngram):
    result = explain(ngram, TEXT, "--json")
    strongest = max(json.loads(result.stdout)["levels"][0], key=lambda phrase: phrase["importance"])
    assert TEXT[strongest["start"] : strongest["end"]] in INSULT
    assert "plain occlusion" in result.stderr
    assert not explain(ngram, TEXT, "--neighbours", 0).stderr


def test_a_hugging_face_classifier_is_explained_with_its_hate_label(tmp_path):
    folder = tiny_classifier(tmp_path, ("first", "second"))
    first, second = (json.loads(explain(folder, TEXT, "--json", "--hate-label", n).stdout) for n in ("first", "second"))
    assert first["levels"][-1][0]["importance"] == pytest.approx(-second["levels"][-1][0]["importance"])


def test_also_adds_models_in_order(encoder, ngram):
    lines = explain(encoder, TEXT, "--also", ngram, "--json").stdout.splitlines()
    assert [json.loads(line)["model"] for line in lines] == [str(encoder), str(ngram)]
    drawn = explain(encoder, TEXT, "--also", ngram).stdout
    assert drawn.count("score") == 2
    assert "ㅋㅋ" in drawn


@pytest.mark.parametrize(("suffix", "start"), [("html", b"<!DOCTYPE html>"), ("png", b"\x89PNG"), ("svg", b"<?xml")])
def test_output_is_drawn_by_its_suffix(ngram, tmp_path, suffix, start):
    assert not explain(ngram, TEXT, "--output", tmp_path / f"drawing.{suffix}").stdout
    assert (tmp_path / f"drawing.{suffix}").read_bytes().startswith(start)


def test_with_no_model_the_packaged_one_is_explained(ngram, monkeypatch):
    monkeypatch.setattr(loading, "PACKAGED_FOLDER", ngram)
    assert json.loads(explain(TEXT, "--json").stdout) == json.loads(explain(ngram, TEXT, "--json").stdout) | {
        "model": "packaged"
    }
    with pytest.raises(OhaeError, match="give the TEXT"):
        explain(ngram)


def test_a_note_is_all_that_is_printed_and_takes_a_long_comment_and_the_sites_threshold(ngram):
    result = explain(ngram, f"{INSULT} " * 100, "--note")
    assert (result.stdout.splitlines()[1], result.stderr) == ("판정: 혐오 표현에 해당합니다.", "")
    assert str(ngram) not in result.stdout
    assert "해당하지 않습니다" in explain(ngram, TEXT, "--note", "--threshold", 1).stdout
    with pytest.raises(OhaeError, match="at most 10,000"):
        explain("가" * 10_001, "--note")
    with pytest.raises(OhaeError, match="takes no --also"):
        explain(ngram, TEXT, "--note", "--json")


def test_a_wrong_suffix_is_refused_before_the_model_is_opened(tmp_path):
    with pytest.raises(OhaeError, match=r"drawing\.pdf"):
        explain(tmp_path / "missing", TEXT, "--output", "drawing.pdf")


@pytest.mark.parametrize(
    ("name", "message"), [("folder.html", "is a folder"), ("file/a/b.png", "file is not a folder")]
)
def test_an_unwritable_output_is_refused_before_the_model_is_opened(tmp_path, name, message):
    (tmp_path / "folder.html").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(OhaeError, match=message):
        explain(tmp_path / "missing", TEXT, "--output", tmp_path / name)


def test_a_long_text_is_refused_in_one_line_before_the_model_is_opened(tmp_path):
    command = [sys.executable, "-m", "ohae.cli.main", "explain", tmp_path / "missing", "a" * 5000]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert len(result.stderr.splitlines()) == 1
    assert "5,000 characters" in result.stderr
