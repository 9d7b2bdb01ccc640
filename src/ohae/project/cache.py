"""The user's cache folder. An entry is named by all that it depends on, and appears whole or not at all."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("OHAE_CACHE") or user_cache_path("ohae", appauthor=False)).expanduser()


def cached(name: str, key: object, build: Callable[[Path], None]) -> Path:
    """The entry's folder. If there is none yet, `build` fills one, while other processes that want it wait."""
    digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:16]
    entry = cache_folder() / f"{name}-{digest}"
    if not entry.is_dir():
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(entry.with_name(f".{entry.name}.lock")):
            if not entry.is_dir():
                scratch = entry.with_name(f".partial-{entry.name}")
                shutil.rmtree(scratch, ignore_errors=True)
                scratch.mkdir()
                build(scratch)
                scratch.rename(entry)
    return entry
