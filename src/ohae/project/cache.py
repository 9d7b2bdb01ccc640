"""The user's cache folder. An entry is named by all that it depends on, and is used only if it is whole."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return Path(os.environ.get("OHAE_CACHE") or user_cache_path("ohae", appauthor=False)).expanduser()


def cached(name: str, key: object, build: Callable[[Path], None]) -> Path:
    """The entry's folder. If it is absent or damaged, `build` fills one, while other processes that want it wait."""
    digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:16]
    entry = cache_folder() / f"{name}-{digest}"
    if not _is_whole(entry):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(entry.with_name(f".{entry.name}.lock")):
            if not _is_whole(entry):
                if entry.is_dir():
                    log.warning("%s is damaged, so it is being made again.", entry)
                    shutil.rmtree(entry)
                scratch = entry.with_name(f".partial-{entry.name}")
                shutil.rmtree(scratch, ignore_errors=True)
                scratch.mkdir()
                build(scratch)
                _checksum_file(entry).write_bytes(_checksum(scratch))
                scratch.rename(entry)
    return entry


def _is_whole(entry: Path) -> bool:
    """A full disk, a power cut or a cleaning tool can cut or remove a file after its entry was made."""
    try:
        return entry.is_dir() and _checksum_file(entry).read_bytes() == _checksum(entry)
    except FileNotFoundError:
        return False


def _checksum_file(entry: Path) -> Path:
    return entry.with_name(f".{entry.name}.sha256")


def _checksum(folder: Path) -> bytes:
    """Hidden files do not count, since file browsers leave their own."""
    whole = hashlib.sha256()
    for path in sorted(path for path in folder.rglob("[!.]*") if path.is_file()):
        with path.open("rb") as file:
            whole.update(path.relative_to(folder).as_posix().encode() + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest().encode()
