"""A saved model is a folder of safetensors, JSON and tokenizer files, described by a manifest."""

from pathlib import Path
from typing import Any

from ohae.errors import OhaeError
from ohae.files import read_json, write_json
from ohae.models.protocol import Tasks

FORMAT_VERSION = 1
MANIFEST = "ohae.json"


def write_manifest(folder: Path, kind: str, tasks: Tasks, **details: Any) -> None:
    """Call this last: a folder with a manifest is a whole model."""
    manifest = {"format_version": FORMAT_VERSION, "kind": kind, "tasks": dict(tasks), "threshold": 0.5}
    write_json(folder / MANIFEST, manifest | details)


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise OhaeError(f"{folder} is not a saved model: it has no {MANIFEST}")
    manifest: dict[str, Any] = read_json(folder / MANIFEST)
    if manifest["format_version"] > FORMAT_VERSION:
        raise OhaeError(f"{folder} has model format {manifest['format_version']}: upgrade ohae to open it")
    return manifest | {"tasks": {task: tuple(classes) for task, classes in manifest["tasks"].items()}}
