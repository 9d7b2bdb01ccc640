import csv

import pytest

from ohae.corpora.records import Record
from ohae.models.settings import NgramSettings
from ohae.outputs import HATE
from ohae.training.ngram import fit_ngram


@pytest.fixture(autouse=True)
def no_corpora(tmp_path, monkeypatch):
    """An empty cache and an empty mirror, so that any download fails."""
    monkeypatch.setenv("OHAE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("OHAE_MIRROR", str(tmp_path / "mirror"))


@pytest.fixture
def table(tmp_path):
    def write(harmless, hateful):
        path = tmp_path / "comments.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("text", "label"), *((t, 0) for t in harmless), *((t, 1) for t in hateful)])
        return path

    return write


@pytest.fixture
def flagging():
    def make(*words, high=0.9, low=0.1):
        def word_filter(texts):
            return [high if any(word in text for word in words) else low for text in texts]

        return word_filter

    return make


@pytest.fixture(scope="session")
def insult_model():
    """Saves a model that flags 멍청이 in a folder. It needs no torch."""
    texts = ["오늘 날씨가 좋다", "우리 동네 친구", "주차 구역을 비워 둡시다", "노인 복지 여자 배구"]
    records = [Record("made", text, text).labelled(hate=False) for text in texts]
    records += [Record("made", text, f"{text} 멍청이").labelled(hate=True) for text in texts]
    settings = NgramSettings(shortest=1, longest=4, min_texts=1, inverse_penalty=100, balanced=False)
    return fit_ngram(records, [HATE], settings).save
