"""Refusing a path that cannot be written, before the work whose result it is to hold."""

import os
from pathlib import Path

from ohae.errors import OhaeError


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
