"""What every stage script does: mark its results, keep its memory, and fail in one line."""

import ctypes
import gc
import logging
import platform
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ohae.errors import OhaeError
from ohae.files import write_metrics
from ohae.pipeline import layout

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


def note() -> str:
    """The caveat that every result of this run carries, such as that it is a sample. Usually empty."""
    return layout.NOTE.read_text(encoding="utf-8").strip()


def save_metrics(path: Path, metrics: Mapping[str, Any]) -> None:
    write_metrics(path, {**metrics, **({"note": note()} if note() else {})})


def keep_freed_memory() -> None:
    """glibc returns each large tensor to the system, and faulting its pages in again takes a third of a step."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)


def run(main: Callable[..., None]) -> None:
    """Call `main` with the command line's arguments."""
    log = logging.getLogger("ohae")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    keep_freed_memory()
    # The libraries and the records last to the end, so the collector would only walk them again and again.
    gc.freeze()
    gc.set_threshold(100_000)
    try:
        main(*sys.argv[1:])
    except (OhaeError, OSError) as error:
        log.error("error: %s", error)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
