"""The state of an unfinished training run, kept so that a killed run can go on."""

import hashlib
import io
import logging
import zipfile
from pathlib import Path
from typing import Any

import torch

from ohae.files import replacing

log = logging.getLogger(__name__)


class Checkpoint:
    def __init__(self, folder: Path, *inputs: object) -> None:
        """Named by a hash of all that the run depends on: files, folders, and values with a complete `repr`."""
        digest = hashlib.sha256()
        for given in inputs:
            files = (
                [path for path in [given, *sorted(given.rglob("*"))] if path.is_file()]
                if isinstance(given, Path)
                else []
            )
            for content in map(Path.read_bytes, files) if files else [ascii(given).encode()]:
                digest.update(hashlib.sha256(content).digest())
        self._path = folder / f"{digest.hexdigest()}.pt"

    def save(self, state: dict[str, Any]) -> None:
        # Written by Python, so that a full disk is an OSError that says so.
        torch.save(state, content := io.BytesIO())
        with replacing(self._path) as scratch:
            scratch.write_bytes(content.getbuffer())
        for other in set(self._path.parent.iterdir()) - {self._path}:
            other.unlink()

    def load(self) -> dict[str, Any] | None:
        if not self._path.is_file():
            return None
        try:
            # torch.load does not check the archive's checksums.
            with zipfile.ZipFile(self._path) as archive:
                if archive.testzip():
                    raise zipfile.BadZipFile
        except zipfile.BadZipFile:
            log.warning("%s is damaged, so training starts again.", self._path)
            return None
        state: dict[str, Any] = torch.load(self._path, map_location="cpu", weights_only=True)
        return state
