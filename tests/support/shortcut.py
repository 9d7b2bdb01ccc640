"""Rows with a keyword shortcut in them, and settings under which a tiny encoder learns it."""

import itertools

from ohae.corpora.records import Record
from ohae.explain.contexts import Context
from ohae.training.settings import TrainSettings

ENDINGS = ["오늘 왔다", "영화를 봤다", "집에 있다", "노래를 한다", "밥을 먹었다", "길을 간다", "책을 샀다", "일을 한다"]
PHRASES = [Context(f"여자 {ending}", 0, 2) for ending in ENDINGS]


def toy(text):
    """Hate exactly when the keyword is there: the shortcut that the penalty must remove."""
    found = text.startswith("여자")
    tags = {
        "labels": {"hate": found},
        "gender": str(found).lower(),
        "hate": "hate" if found else "none",
    }
    return Record("toy", text, text, tags | {"penalised": [[(text, 0, 2)]] * found})


RECORDS = [toy(opening + ending) for opening, ending in itertools.product(["여자 ", ""], ENDINGS)]


def settings(**changes):
    usual = {"pooling": "mean", "head": "linear", "dropout": 0.1, "batch_size": 8, "epochs": 20, "learning_rate": 0.003}
    return TrainSettings(encoder="tiny", **usual | changes)
