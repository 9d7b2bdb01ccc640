import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import ohae
from ohae.cli.main import app
from ohae.models import loading
from ohae.moderate.prediction import open_once
from support.toys import saved_word_model


@pytest.fixture(scope="session")
def word_model(tmp_path_factory):
    return saved_word_model(tmp_path_factory.mktemp("word_model"))


@pytest.fixture(autouse=True)
def _in_an_empty_folder_with_a_packaged_toy(word_model, tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "PACKAGED_FOLDER", word_model)
    monkeypatch.chdir(tmp_path)
    yield
    open_once.cache_clear()


@pytest.fixture
def real_model(_in_an_empty_folder_with_a_packaged_toy, monkeypatch):
    """The one that ships, in place of the toy."""
    monkeypatch.setattr(loading, "PACKAGED_FOLDER", Path(ohae.__file__).with_name("packaged"))


@pytest.fixture
def run():
    def run(line, input=None):
        result = CliRunner().invoke(app, shlex.split(line), input=input, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return run
