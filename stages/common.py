"""What every stage script does: read its parameters, mark its results, and fail in one line."""

import logging
import os
import sys
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from ruamel.yaml import YAML

from ohae.errors import OhaeError
from ohae.files import write_metrics

T = TypeVar("T")
NOTE = Path("data/note.txt")

# Set before any stage imports torch or Transformers.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
# OpenMP's threads spin while they wait, which makes training ten times slower beside any other busy process.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")


@cache
def _params_file() -> Any:
    return YAML(typ="safe").load(Path("params.yaml"))


def params(key: str, kind: type[T]) -> T:
    """The validated value of a dotted key; the empty key is the whole file."""
    path = key.split(".") if key else []
    value = _params_file()
    for part in path:
        if part not in value:
            raise OhaeError(f"params.yaml: {key} is missing")
        value = value[part]
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        raise OhaeError("params.yaml: " + "; ".join(_explain(problem, path) for problem in error.errors())) from None


def _explain(problem: Any, path: list[str]) -> str:
    key = ".".join([*path, *map(str, problem["loc"])])
    if problem["type"] == "extra_forbidden":
        return f"{key} is not a parameter"
    message: str = problem["msg"].removeprefix("Value error, ")
    return f"{key}: {message}" if key else message


def note() -> str:
    """The caveat that every result of this run carries, such as that it is a sample. Usually empty."""
    return NOTE.read_text(encoding="utf-8").strip()


def save_metrics(path: str, metrics: Mapping[str, Any]) -> None:
    write_metrics(Path(path), {**metrics, **({"note": note()} if note() else {})})


def run(main: Callable[..., None]) -> None:
    """Call `main` with the command line's arguments."""
    handler = logging.StreamHandler()
    log = logging.getLogger("ohae")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        main(*sys.argv[1:])
    except (OhaeError, OSError) as error:
        log.error("error: %s", error)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
