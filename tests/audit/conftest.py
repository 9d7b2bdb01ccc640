import csv

import pytest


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
