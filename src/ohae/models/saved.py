"""A saved model is a folder of safetensors, JSON and tokenizer files, described by a manifest."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, StrictInt, StrictStr, ValidationError, model_validator

from ohae.errors import OhaeError
from ohae.files import write_json
from ohae.models.outputs import USUAL_THRESHOLD, Output, Threshold
from ohae.models.protocol import Tasks
from ohae.models.settings import Architecture
from ohae.outputs import HATE, output_of
from ohae.settings import Settings

FORMAT_VERSION = 2
MANIFEST = "ohae.json"

Phrase = Annotated[StrictStr, Field(pattern=r"\S")]


class Manifest(Settings):
    format_version: StrictInt = Field(ge=1)
    kind: str
    tasks: dict[str, Annotated[tuple[str, ...], Field(min_length=2)]] = Field(min_length=1)
    threshold: Threshold
    """That of `hate`, of a task that is no output, and of any output without its own."""
    outputs: dict[str, Output] = Field(default_factory=dict)
    allow: tuple[Phrase, ...] = ()
    """Phrases that never count."""
    block: tuple[Phrase, ...] = ()
    """Phrases that always flag."""
    checksums: dict[str, str] = Field(default_factory=dict)
    """SHA-256 of the weights, by file. Format 1 has none."""

    architecture: Architecture | None = None
    """An encoder's."""
    lengths: tuple[int, int] | None = None
    """An n-gram model's."""
    combinations: tuple[dict[str, Any], ...] = ()
    """An ensemble's, one for each task."""

    @model_validator(mode="before")
    @classmethod
    def _migrate_format_1(cls, stored: Any) -> Any:
        if isinstance(stored, dict) and "combination" in stored:
            rest = {key: value for key, value in stored.items() if key != "combination"}
            return rest | {"combinations": [stored["combination"]]}
        return stored

    @model_validator(mode="after")
    def _outputs_have_tasks(self) -> Self:
        if unknown := self.outputs.keys() - self.output_names:
            raise ValueError(f"outputs: {min(unknown)} is not an output of this model")
        for task, classes in self.tasks.items():
            if len(set(classes)) < len(classes) or (output_of(task) and len(classes) > 2):
                raise ValueError(f"tasks: {task} cannot have the classes {', '.join(classes)}")
        return self

    @property
    def output_names(self) -> list[str]:
        return [output for output in map(output_of, self.tasks) if output]

    def output(self, name: str) -> Output:
        stored = self.outputs.get(name, Output())
        return (
            stored
            if "threshold" in stored.model_fields_set
            else stored.model_copy(update={"threshold": self.threshold})
        )

    def save(self, folder: Path) -> None:
        write_json(folder / MANIFEST, self.model_dump(mode="json", exclude_unset=True, exclude_none=True))


def write_manifest(folder: Path, kind: str, tasks: Tasks, weights: Iterable[str] = (), **details: Any) -> None:
    """Call this last: a folder with a manifest is a whole model. `weights` names the files that get a checksum."""
    fields = {"format_version": FORMAT_VERSION, "kind": kind, "tasks": dict(tasks), "threshold": USUAL_THRESHOLD}
    checksums = {name: _sha256(folder / name) for name in weights}
    Manifest.model_validate(fields | details | {"checksums": checksums}).save(folder)


def update_manifest(folder: Path, **changes: Any) -> None:
    stored = read_manifest(folder).model_dump(exclude_unset=True)
    Manifest.model_validate(stored | changes | {"format_version": FORMAT_VERSION}).save(folder)


def set_outputs(folder: Path, outputs: Mapping[str, Output]) -> None:
    """Store these outputs' calibrations and thresholds, and leave the others' as they are."""
    manifest = read_manifest(folder)
    every = {name: manifest.output(name) for name in manifest.output_names} | dict(outputs)
    stored = {name: output.model_dump(exclude_none=True) for name, output in every.items()}
    threshold = stored[HATE].pop("threshold") if HATE in stored else manifest.threshold
    update_manifest(folder, threshold=threshold, outputs=stored)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise OhaeError(f"{folder} is not a saved model: it has no {MANIFEST}")
    try:
        stored = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
        version = stored.get("format_version") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise OhaeError(f"{folder} has model format {version}: upgrade ohae to open it")
        return Manifest.model_validate(stored)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing, and says more.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        key = ".".join(map(str, problem["loc"]))
        reason = "unknown key" if problem["type"] == "extra_forbidden" else problem["msg"].removeprefix("Value error, ")
        raise OhaeError(": ".join(filter(None, [str(path), key, reason]))) from None
    except ValueError as error:
        raise OhaeError(f"{path} is not valid JSON: {error}") from None


def verify_weights(folder: Path, manifest: Manifest) -> None:
    for name, checksum in manifest.checksums.items():
        if not (folder / name).is_file() or _sha256(folder / name) != checksum:
            raise OhaeError(f"{folder / name} is missing or damaged: it does not match its checksum in {MANIFEST}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if repeated := [key for key in keys if keys.count(key) > 1]:
        raise ValueError(f"the key {repeated[0]} is repeated")
    return dict(pairs)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
