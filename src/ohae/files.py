"""Writing a file or a folder whole or not at all, with the same bytes on every platform."""

import errno
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from ohae.errors import OhaeError

_SCRATCH = ".ohae-partial-"
# Libraries wrap these in errors of their own, but keep the words. The last is SQLite's.
_NO_ROOM = (*map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)), "disk is full")


@contextmanager
def replacing(path: Path, check: Callable[[], None] | None = None) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path`, and its permissions, only if the block finishes.

    `check` runs at the last moment, and may refuse by raising.
    """
    with naming_failures(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(path.parent) as folder:
            yield (scratch := folder / path.name)
            with suppress(FileNotFoundError):
                shutil.copymode(path, scratch)
            if check:
                check()
            scratch.replace(path)


@contextmanager
def creating_folder(path: Path, *, beside_others: bool = False) -> Iterator[Path]:
    """Yield a scratch folder that becomes `path` only if the block finishes. Nothing is ever overwritten.

    `path` must be new or empty, unless the files may go `beside_others`.
    """
    check = check_output_folder if beside_others else check_new_folder
    check(path)
    target = path.resolve()
    # A folder that exists stays, with its owner and permissions: it may be a mount, or someone's working directory.
    home = target if target.is_dir() else target.parent
    with naming_failures(path):
        home.mkdir(parents=True, exist_ok=True)
        with scratch_folder(home) as scratch:
            yield scratch
            check(path)
            if target.is_dir():
                _move_all(scratch, target)
            else:
                scratch.rename(target)


def _move_all(source: Path, target: Path) -> None:
    with ExitStack() as undo:
        for entry in sorted(source.iterdir()):
            place = target / entry.name
            try:
                if entry.is_file():
                    place.touch(exist_ok=False)  # Of two runs, only one gets the name.
            except FileExistsError:
                raise OhaeError(f"cannot write {place}: it exists, and nothing is overwritten") from None
            entry.replace(place)
            undo.callback(place.replace, entry)
        undo.pop_all()


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private folder that is removed afterwards or, if the process is killed, by the next to make one there."""
    from filelock import FileLock

    parent = parent or Path(tempfile.gettempdir())
    for other in parent.glob(f"{_SCRATCH}*"):
        # A run makes `work` only once it holds the lock, and the lock ends with the run.
        with suppress(OSError):
            if not other.is_symlink() and (other / "work").is_dir():
                with FileLock(other / "lock", timeout=0):
                    pass
                shutil.rmtree(other)
    with (
        tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=parent, ignore_cleanup_errors=True) as folder,
        FileLock(Path(folder, "lock")),
    ):
        (work := Path(folder, "work")).mkdir()
        yield work


@contextmanager
def naming_failures(path: Path | str) -> Iterator[None]:
    """Report a full disk, or trouble with a scratch path, as a failure to write `path`."""
    try:
        yield
    except OhaeError:
        raise
    except Exception as error:
        reason = next((reason for reason in _NO_ROOM if reason in str(error)), None)
        if reason is None and isinstance(error, OSError) and _SCRATCH in str(error.filename):
            reason = error.strerror
        if reason is None:
            raise
        raise OhaeError(f"cannot write {path}: {reason}") from error


def copy_folder(source: Path, target: Path) -> None:
    """Plain copies of the bytes: what DVC's cache or an installed package holds may be read-only."""
    entries = sorted(source.iterdir())
    target.mkdir(parents=True, exist_ok=True)
    for entry in entries:
        if entry.is_dir():
            copy_folder(entry, target / entry.name)
        else:
            shutil.copyfile(entry, target / entry.name)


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


def check_new_folder(path: Path) -> None:
    """Refuse, before any work, a folder that `creating_folder` would refuse after it."""
    check_output_folder(path)
    if path.is_dir() and any(not entry.name.startswith(_SCRATCH) for entry in path.iterdir()):
        raise OhaeError(f"{path} is not empty, and nothing is overwritten: choose another folder")


def _check_parents(path: Path, itself: bool = False) -> None:
    nearest = next((each for each in [*([path] if itself else []), *path.parents] if os.path.lexists(each)), None)
    if nearest is None or not nearest.is_dir():
        raise OhaeError(f"cannot write {path}: {nearest or path.anchor} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise OhaeError(f"cannot write {path}: the folder {nearest} is read-only")
