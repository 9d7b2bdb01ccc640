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
    def __init__(self, folder: Path, *inputs: Any) -> None:
        """Named by a hash of all that the run depends on: folders of files, and values with a complete `repr`."""
        digest = hashlib.sha256()
        for given in inputs:
            is_folder = isinstance(given, Path)
            for part in map(Path.read_bytes, sorted(given.iterdir())) if is_folder else [ascii(given).encode()]:
                digest.update(hashlib.sha256(part).digest())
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
