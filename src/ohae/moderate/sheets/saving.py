"""Putting a sheet on disk without losing anyone's work.

A file is replaced only if its bytes are exactly those of a sheet that ohae wrote. The proof is an empty file in the
user's cache, named by the sheet's SHA-256.
"""

import hashlib
import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from ohae.cache import cache_folder
from ohae.errors import OhaeError
from ohae.files import check_output_file, naming_failures, replacing

SUFFIXES = (".xlsx", ".csv", ".jsonl")


def check_sheet_path(output: Path, source: object = None) -> None:
    """Refuse a name of an unknown kind, and a file whose loss could hurt."""
    if output.suffix.lower() not in SUFFIXES:
        raise OhaeError(f"{output}: a sheet's name ends in .xlsx, .csv or .jsonl")
    check_output_file(output)
    if not output.exists():
        return
    if isinstance(source, Path) and source.exists() and output.samefile(source):
        raise OhaeError(f"{output} is the file that is being read: choose another name")
    with suppress(OSError):
        if output.is_file():
            with output.open("rb") as file:
                if not output.stat().st_size or _receipt(file).exists():
                    return
    raise OhaeError(
        f"{output} may hold someone's verdicts, since it is not a sheet just as ohae wrote it here: "
        "choose another name, or delete it"
    )


@contextmanager
def saving_sheet(output: Path, replaceable: bool = True) -> Iterator[IO[bytes]]:
    """Yield a file that becomes `output`. Until it is whole it has no name, so no kill leaves comments behind."""
    check_sheet_path(output)
    with naming_failures(output):
        output.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=output.parent) as draft:
            yield draft
            # Without a cache the sheet is still written, and only a later run over it is refused.
            with suppress(OSError):
                if replaceable:
                    (receipt := _receipt(draft)).parent.mkdir(parents=True, exist_ok=True)
                    receipt.touch()
            draft.seek(0)
            with replacing(output, lambda: check_sheet_path(output)) as scratch, scratch.open("wb") as file:
                shutil.copyfileobj(draft, file)


def _receipt(file: IO[bytes]) -> Path:
    file.seek(0)
    return cache_folder() / "sheets" / hashlib.file_digest(cast(io.BufferedReader, file), "sha256").hexdigest()
