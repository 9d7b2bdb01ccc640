"""Reading a key of params.yaml as its type, and naming the key in every refusal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from ohae.errors import OhaeError
from ohae.pipeline import layout
from ohae.pipeline.upgrades import upgraded

T = TypeVar("T")


@dataclass(frozen=True)
class Block(Generic[T]):
    key: str
    kind: str
    """Its type, as `module:name`. It is imported on reading, so that a stage loads no other stage's code."""

    def read(self) -> T:
        value: T = validated(resolve_name(self.kind), self.key.split("."))
        return value


@dataclass(frozen=True)
class Entries(Generic[T]):
    """A block that maps names to settings of one type."""

    key: str
    kind: str

    def names(self) -> list[str]:
        return list(validated(dict[str, Any], self.key.split(".")))

    def entry(self, name: str) -> T:
        value: T = validated(resolve_name(self.kind), [*self.key.split("."), name])
        return value

    def read(self) -> dict[str, T]:
        return {name: self.entry(name) for name in self.names()}


def validated(kind: Any, keys: Sequence[str], root: Path = Path()) -> Any:
    """The value under `keys`, which is the whole file if there are none."""
    given = upgraded(read_yaml(root / layout.PARAMS))
    for depth, key in enumerate(keys, 1):
        if not isinstance(given, dict) or key not in given:
            raise OhaeError(f"{layout.PARAMS}: {'.'.join(keys[:depth])} is missing")
        given = given[key]
    try:
        value = TypeAdapter(kind).validate_python(given)
    except ValidationError as error:
        raise OhaeError(f"{layout.PARAMS}: " + "; ".join(_explained(each, keys) for each in error.errors())) from None
    if key := next(misread_booleans(given, value, keys), ""):
        raise OhaeError(f"{layout.PARAMS}: {key}: Input should be a number, not true or false")
    return value


def read_yaml(path: Path) -> Any:
    try:
        return _parsed(path.read_bytes())
    except MarkedYAMLError as error:
        # An unclosed bracket is noticed lines later, so the place where it opens says more.
        mark = error.context_mark if "flow" in (error.context or "") else error.problem_mark
        reason = "a tab cannot indent YAML" if "'\\t'" in error.problem else " ".join(error.problem.split())[:120]
        raise OhaeError(f"{path}, line {mark.line + 1}: {reason}") from None
    except (YAMLError, ValueError) as error:
        raise OhaeError(f"{path} is not UTF-8 YAML: {str(error).splitlines()[0]}") from None


def misread_booleans(given: Any, value: Any, keys: Sequence[str]) -> Iterator[str]:
    """The keys at which pydantic took true or false for a number."""
    if isinstance(given, bool) and not isinstance(value, bool):
        yield ".".join(keys)
    elif isinstance(given, dict) and value is not None:
        fields = dict(value)
        for key in given.keys() & fields.keys():
            yield from misread_booleans(given[key], fields[key], [*keys, str(key)])
    elif isinstance(given, list) and isinstance(value, list | tuple):
        for pair in zip(given, value, strict=False):
            yield from misread_booleans(*pair, keys)


@lru_cache(maxsize=2)
def _parsed(content: bytes) -> Any:
    return YAML(typ="safe", pure=True).load(content)


def _explained(problem: Any, keys: Sequence[str]) -> str:
    key = ".".join([*keys, *map(str, problem["loc"])])
    if problem["type"] == "extra_forbidden":
        return f"{key} is not a parameter"
    message: str = problem["msg"].removeprefix("Value error, ")
    return f"{key}: {message}" if key else message
