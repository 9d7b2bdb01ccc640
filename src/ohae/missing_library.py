"""Saying what to install when the slim package is asked for something that only the full one can do."""

from collections.abc import Iterator
from contextlib import contextmanager

from ohae.errors import OhaeError


@contextmanager
def explaining_missing_library() -> Iterator[None]:
    """Also a decorator. A missing module of ohae's own is a bug, so it keeps its traceback."""
    try:
        yield
    except ModuleNotFoundError as error:
        library = (error.name or "").partition(".")[0]
        if library in ("", "ohae"):
            raise
        raise OhaeError(
            f"this needs {library}, which comes with the full package: "
            "run `pip uninstall ohae-slim`, and then `pip install .` in a clone of ohae"
        ) from error
