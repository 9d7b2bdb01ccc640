"""A project as it was at one git revision, or as it is in the workspace."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from dvc.api import DVCFileSystem
from dvc.exceptions import DvcException
from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from scmrepo.exceptions import SCMError

from ohae.errors import OhaeError
from ohae.evaluation.changes import RunScores
from ohae.pipeline import layout

WORKSPACE = "workspace"
VARIANTS = "variants"
_UNREAD = ("note", "unreviewed", ".labels")


class Revision:
    """Reads a revision's parameters and figures. The paths are spelt here as every release has written them."""

    def __init__(self, project: Path, name: str) -> None:
        self.name = name
        try:
            self._files = DVCFileSystem(str(project), rev=None if name == WORKSPACE else name)
            self._top = self._files.getcwd()
            self.params = dict(_flat(YAML(typ="safe").load(self._read("params.yaml"))))
        except (DvcException, SCMError, FileNotFoundError, YAMLError) as error:
            raise OhaeError(f"cannot read params.yaml at {name}: {error}") from error

    def figures(self) -> dict[str, dict[str, dict[str, float]]]:
        """What git holds of the headline: by group (`variants` or a task), model and figure."""
        groups = {VARIANTS: {name: dict(_flat(found)) for name, found in self._metrics("metrics/variants")}}
        for task, by_method in self._metrics("metrics/tasks"):
            groups[task] = {method: {"dev.macro_f1": by_method[method]} for method in by_method if method != "note"}
        if not any(groups.values()):
            raise OhaeError(f"{self.name} has no metrics: run `dvc repro` there, and commit metrics/")
        return {
            group: {
                model: {key: value for key, value in found.items() if not key.endswith(_UNREAD) and value is not None}
                for model, found in models.items()
                if model != "constant"
            }
            for group, models in groups.items()
        }

    def scores(self, group: str) -> RunScores | None:
        """None if it is neither in DVC's cache nor to be had from the remote."""
        path = layout.run_scores(group).as_posix()
        try:
            return RunScores.model_validate_json(self._read(path))
        except ValidationError as error:
            raise OhaeError(f"{path} at {self.name} is damaged, or from a newer ohae") from error
        except Exception:  # Each kind of remote raises errors of its own.
            return None

    def _metrics(self, folder: str) -> Iterator[tuple[str, Any]]:
        for path in sorted(map(Path, self._files.glob(f"{self._top.rstrip('/')}/{folder}/*.json"))):
            try:
                yield path.stem, json.loads(self._read(f"{folder}/{path.name}"))
            except ValueError as error:
                raise OhaeError(f"{folder}/{path.name} at {self.name} is not JSON: {error}") from error

    def _read(self, path: str) -> bytes:
        content: bytes = self._files.read_bytes(f"{self._top.rstrip('/')}/{path}")
        return content


def _flat(block: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in block.items():
        yield from _flat(value, f"{prefix}{key}.") if isinstance(value, dict) and value else [(f"{prefix}{key}", value)]
