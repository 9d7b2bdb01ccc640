"""What a training stage is given beside its rows, and what it records beside its weights."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from ohae.files import read_json
from ohae.pipeline import layout
from ohae.settings import Settings

INPUTS = "inputs.json"


class TrainingInputs(Settings):
    outputs: tuple[str, ...]
    encoder: str
    mitigations: str
    """dvc.yaml cannot name a variant's own encoder and mitigations as dependencies, so their hashes stand for them."""


class TrainingLog(Settings):
    origin: str
    """The checkpoint and the number of its layers."""
    valid: dict[str, float]
    curve: list[dict[str, int | float]]

    @classmethod
    def of(cls, trained: Path) -> Self:
        return cls(**read_json(layout.training_log(trained)))


def hash_of_files(paths: Iterable[Path]) -> str:
    """A folder stands for every file in it."""
    files = (file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path]))
    digests = (hashlib.sha256(file.read_bytes()).digest() for file in files if not file.is_dir())
    return hashlib.sha256(b"".join(digests)).hexdigest()
