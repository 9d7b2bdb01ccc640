"""What every stage script does: read its parameters, log to standard error, and fail in one line."""

import logging
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from ruamel.yaml import YAML

from ohae.errors import OhaeError

T = TypeVar("T")

# Set before any stage imports Transformers.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")


@cache
def _params_file(path: str) -> Any:
    return YAML(typ="safe").load(Path(path))


def params(key: str, kind: type[T], file: str = "params.yaml") -> T:
    """The validated value of a dotted key; the empty key is the whole file."""
    path = key.split(".") if key else []
    value = _params_file(file)
    for part in path:
        if part not in value:
            raise OhaeError(f"{file}: {key} is missing")
        value = value[part]
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        raise OhaeError(f"{file}: " + "; ".join(_explain(problem, path) for problem in error.errors())) from None


def _explain(problem: Any, path: list[str]) -> str:
    key = ".".join([*path, *map(str, problem["loc"])])
    if problem["type"] == "extra_forbidden":
        return f"{key} is not a parameter"
    message: str = problem["msg"].removeprefix("Value error, ")
    return f"{key}: {message}" if key else message


def run(main: Callable[..., None]) -> None:
    """Call `main` with the command line's arguments."""
    handler = logging.StreamHandler()
    log = logging.getLogger("ohae")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        main(*sys.argv[1:])
    except OhaeError as error:
        log.error("error: %s", error)
        sys.exit(2)
