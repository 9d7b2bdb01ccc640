"""What the benchmarks take from a finished run."""

from collections.abc import Iterable
from pathlib import Path

from sklearn.metrics import roc_auc_score

import ohae
from ohae.corpora.records import Record, read_records
from ohae.errors import OhaeError
from ohae.outputs import HATE
from ohae.pipeline import layout, params
from ohae.training.settings import TrainSettings


def made(path: Path) -> Path:
    if not path.exists():
        raise OhaeError(f"{path} is missing: run `dvc repro` first, and the benchmarks from the project's root")
    return path


def packaged() -> ohae.Model:
    """Opened anew, so that it remembers no word of an earlier measurement."""
    return ohae.load(made(layout.PACKAGED))


def baseline() -> Path:
    return made(layout.model("baseline", params.SEEDS.read()[0]))


def comments(split: str) -> list[Record]:
    return read_records(made(layout.comments(split)))


def texts_of(records: Iterable[Record]) -> list[str]:
    return [record.text for record in records]


def rounds_of(records: Iterable[Record], rows: int, rounds: int = 3) -> list[list[str]]:
    """No text occurs twice, since ours would score it once."""
    texts = list(dict.fromkeys(texts_of(records)))
    return [texts[first::rounds][:rows] for first in range(rounds)]


def one_epoch() -> TrainSettings:
    return params.TRAIN.read().model_copy(update={"epochs": 1, "validate_every": 10**6})


def scores(model: ohae.Model, texts: list[str]) -> list[float]:
    return [prediction.score or 0.0 for prediction in model.predict(texts)]


def dev_auc(model: ohae.Model) -> float:
    dev = comments("dev")
    return float(roc_auc_score([row.labels[HATE] for row in dev], scores(model, [row.text for row in dev])))


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 10**6
