"""What every stage script does: mark its results, and fail in one line."""

import logging
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ohae.errors import OhaeError
from ohae.files import write_metrics
from ohae.pipeline import layout


def note() -> str:
    """The caveat that every result of this run carries, such as that it is a sample. Usually empty."""
    return layout.NOTE.read_text(encoding="utf-8").strip()


def save_metrics(path: Path, metrics: Mapping[str, Any]) -> None:
    write_metrics(path, {**metrics, **({"note": note()} if note() else {})})


def run(main: Callable[..., None]) -> None:
    """Call `main` with the command line's arguments."""
    log = logging.getLogger("ohae")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        main(*sys.argv[1:])
    except (OhaeError, OSError) as error:
        log.error("error: %s", error)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
