"""Writing files whole or not at all, with the same bytes on every platform."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ohae.errors import OhaeError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if error.filename not in (scratch, str(scratch)):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None  # The scratch path means nothing to the user.
    finally:
        scratch.unlink(missing_ok=True)


def copy_folder(source: Path, target: Path) -> None:
    """Plain copies of the bytes: files linked from DVC's cache are read-only, and Windows cannot replace those."""
    shutil.copytree(source, target, copy_function=shutil.copyfile, dirs_exist_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, value: Any, indent: int | None = 2) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=indent, allow_nan=False) + "\n")


def write_metrics(path: Path, value: Any) -> None:
    """Write JSON for people to diff: floats keep four decimals, and NaN (nothing to measure) becomes null."""
    rounded = json.loads(json.dumps(value), parse_float=lambda s: round(float(s), 4), parse_constant=lambda _: None)
    # Hangul is escaped because DVC takes a file with much of it for binary, and refuses it as metrics.
    write_text(path, json.dumps(rounded, indent=2) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def check_output_file(path: Path) -> None:
    """Creates nothing. The file's folder need not exist yet."""
    if path.is_dir():
        raise OhaeError(f"{path} is a folder, not a file")
    _check_parents(path)


def check_output_folder(path: Path) -> None:
    """Creates nothing. The folder need not exist yet."""
    if path.exists() and not path.is_dir():
        raise OhaeError(f"{path} is a file, not a folder")
    _check_parents(path, itself=True)


def _check_parents(path: Path, itself: bool = False) -> None:
    nearest = next((each for each in [*([path] if itself else []), *path.parents] if os.path.lexists(each)), None)
    if nearest is None or not nearest.is_dir():
        raise OhaeError(f"cannot write {path}: {nearest or path.anchor} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise OhaeError(f"cannot write {path}: the folder {nearest} is read-only")
