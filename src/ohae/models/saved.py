"""A saved model is a folder of safetensors, JSON and tokenizer files, described by a manifest."""

import hashlib
import json
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictInt, StrictStr, ValidationError, model_validator

from ohae.errors import OhaeError
from ohae.files import write_json
from ohae.models.heads import Answers, Heads, heads_of, tasks_among
from ohae.models.levels import USUAL_THRESHOLD, OutputSettings, Threshold
from ohae.models.settings import Architecture
from ohae.outputs import HATE
from ohae.settings import Settings

FORMAT_VERSION = 3
MANIFEST, CARD, MEMBERS, SAMPLER = "ohae.json", "README.md", "members", "sampler"

_VERSION_DIGITS = 8
# Formats 1 and 2 stored `hate` under this name, and `toxic` as `binary_toxic`.
_FORMER = "binary"

Phrase = Annotated[StrictStr, Field(pattern=r"\S")]


class Manifest(Settings):
    format_version: StrictInt = Field(ge=1)
    kind: str
    outputs: dict[str, OutputSettings] = Field(min_length=1)
    """In the order of the model's columns."""
    tasks: dict[str, Annotated[tuple[str, ...], Field(min_length=2)]] = Field(default_factory=dict)
    """The classes of a model of BEEP!'s tasks. Its one output, `hate`, stands for whichever of them is chosen."""
    allow: tuple[Phrase, ...] = ()
    """Phrases that never count."""
    block: tuple[Phrase, ...] = ()
    """Phrases that always get the flag `blocked`."""
    block_as: dict[str, tuple[Phrase, ...]] = Field(default_factory=dict)
    """Phrases that always get another flag. Formats 1 and 2 took every blocked phrase for `hate`."""
    checksums: dict[str, str] = Field(default_factory=dict)
    """SHA-256 of the weights, by file. Format 1 has none."""

    architecture: Architecture | None = None
    """An encoder's."""
    precision: Literal["fp32", "bf16"] = "fp32"
    """An encoder's, on a processor where bf16 is quicker. One from before format 3 keeps to the scores that it gave."""
    lengths: tuple[int, int] | None = None
    """An n-gram model's."""
    combinations: tuple[dict[str, Any], ...] = ()
    """An ensemble's, one for each head."""

    @model_validator(mode="after")
    def _tasks_fit(self) -> Self:
        if self.tasks and (others := self.outputs.keys() - {HATE}):
            raise ValueError(f"outputs: {min(others)} is not an output of this model")
        for task, classes in self.tasks.items():
            if len(set(classes)) < len(classes):
                raise ValueError(f"tasks: {task} cannot have the classes {', '.join(classes)}")
        return self

    @property
    def heads(self) -> Heads:
        return self.tasks or heads_of(list(self.outputs))

    def save(self, folder: Path) -> None:
        stored = self.model_dump(mode="json", exclude_defaults=True)
        outputs = {name: each.model_dump(exclude_none=True) for name, each in self.outputs.items()}
        threshold = {"threshold": outputs[HATE].pop("threshold")} if HATE in outputs else {}
        first = {"format_version": FORMAT_VERSION, "kind": self.kind, **threshold, "outputs": outputs}
        write_json(folder / MANIFEST, first | {key: value for key, value in stored.items() if key not in first})


class _Stored(Manifest):
    """The file, in any format. It has the threshold of `hate` at the top, where it is easily edited."""

    outputs: dict[str, OutputSettings] = Field(default_factory=dict)
    threshold: Threshold | None = None
    combination: dict[str, Any] | None = None

    @model_validator(mode="after")
    def _tasks_fit(self) -> Self:
        return self

    def current(self) -> Manifest:
        fields = {key: value for key, value in self if key in Manifest.model_fields}
        if self.format_version < 3:
            fields |= self._translated()
        threshold = USUAL_THRESHOLD if self.threshold is None else self.threshold
        outputs = {}
        for name, each in fields["outputs"].items():
            outputs[name] = {"threshold": threshold} | each.model_dump(exclude_unset=True)
            if self.format_version < 3 and each.review_threshold is not None:
                outputs[name]["hide_threshold"] = outputs[name]["threshold"]
        return Manifest.model_validate(fields | {"outputs": outputs})

    def _translated(self) -> dict[str, Any]:
        """Formats 1 and 2 listed each output as a task of two classes, and gave every export one kind."""
        names = {task: task.partition("_")[2] or HATE for task in self.tasks if task.partition("_")[0] == _FORMER}
        outputs = dict.fromkeys(names.values() if names or not self.tasks else [HATE], OutputSettings())
        if unknown := self.outputs.keys() - outputs.keys():
            raise OhaeError(f"outputs: {min(unknown)} is not an output of this model")
        combinations = [self.combination] if self.combination else self.combinations
        exported = "combined" if combinations else "ngram" if self.lengths else self.kind
        return {
            "kind": exported if self.kind == "exported" else self.kind,
            "outputs": outputs | self.outputs,
            "tasks": {} if names else self.tasks,
            "block": (),
            "block_as": {HATE: self.block} if self.block else {},
            "combinations": [
                each | {"task": names.get(str(each.get("task")), each.get("task"))} for each in combinations
            ],
        }


def stored_key(pattern: str, head: str, keys: Container[str]) -> str:
    """The key, such as `weights.{}`, of a head's weights. Files from before format 3 keep their names for ever."""
    former = _FORMER if head == HATE else f"{_FORMER}_{head}"
    return pattern.format(former if pattern.format(head) not in keys and pattern.format(former) in keys else head)


def write_manifest(folder: Path, kind: str, answers: Answers, weights: Iterable[str] = (), **details: Any) -> None:
    """Call this last: a folder with a manifest is a whole model. `weights` names the files that get a checksum."""
    heads = heads_of(answers)
    tasks = tasks_among(heads)
    outputs = dict.fromkeys([HATE] if tasks else heads, OutputSettings())
    fields = {"format_version": FORMAT_VERSION, "kind": kind, "outputs": outputs, "tasks": tasks}
    checksums = {name: _sha256(folder / name) for name in weights}
    Manifest.model_validate(fields | details | {"checksums": checksums}).save(folder)


def update_manifest(folder: Path, **changes: Any) -> None:
    Manifest.model_validate(dict(read_manifest(folder)) | changes).save(folder)


def set_outputs(folder: Path, outputs: Mapping[str, OutputSettings]) -> None:
    """Store these outputs' calibrations and thresholds, and leave the others' as they are."""
    saved = read_manifest(folder).outputs
    if unknown := outputs.keys() - saved.keys():
        raise OhaeError(f"{min(unknown)} is not an output of the model in {folder}")
    update_manifest(folder, outputs=saved | dict(outputs))


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise OhaeError(f"{folder} is not a saved model: it has no {MANIFEST}")
    try:
        stored = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
    except ValueError as error:
        raise OhaeError(f"{path} is not valid JSON: {error}") from None
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise OhaeError(f"{folder} has model format {version}: upgrade ohae to open it")
    try:
        return _Stored.model_validate(stored).current()
    except ValidationError as error:
        # A misspelt key also leaves the right one missing, and says more.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        key = ".".join(map(str, problem["loc"]))
        reason = "unknown key" if problem["type"] == "extra_forbidden" else problem["msg"].removeprefix("Value error, ")
        raise OhaeError(": ".join(filter(None, [str(path), key, reason]))) from None
    except OhaeError as error:
        raise OhaeError(f"{path}: {error}") from None


def verify_weights(folder: Path, manifest: Manifest) -> None:
    for name, checksum in manifest.checksums.items():
        if not (folder / name).is_file() or _sha256(folder / name) != checksum:
            raise OhaeError(f"{folder / name} is missing or damaged: it does not match its checksum in {MANIFEST}")


def model_version(folder: Path) -> str:
    """A manifest holds the thresholds and the weights' checksums. A blend's weights are in its members' manifests."""
    manifests = [folder / MANIFEST, *sorted(folder.glob(f"{MEMBERS}/*/{MANIFEST}"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in manifests)).hexdigest()[:_VERSION_DIGITS]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if repeated := [key for key in keys if keys.count(key) > 1]:
        raise ValueError(f"the key {repeated[0]} is repeated")
    return dict(pairs)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
