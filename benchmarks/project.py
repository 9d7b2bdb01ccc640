"""What the benchmarks take from a finished run."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from ohae.corpora.records import Record, read_records
from ohae.errors import OhaeError
from ohae.models.settings import EncoderSettings
from ohae.training.settings import TrainSettings


def made(name: str) -> Path:
    if not (path := Path("data", name)).exists():
        raise OhaeError(f"{path} is missing: run `dvc repro` first, and the benchmarks from the project's root")
    return path


def comments(split: str) -> list[Record]:
    return read_records(made(f"comments/{split}.jsonl"))


def params() -> Any:
    return YAML(typ="safe").load(Path("params.yaml"))


def one_epoch() -> TrainSettings:
    return TrainSettings.model_validate(params()["train"] | {"epochs": 1, "validate_every": 10**6})


def encoder_settings() -> EncoderSettings:
    return EncoderSettings.model_validate(params()["encoders"][params()["train"]["encoder"]])
