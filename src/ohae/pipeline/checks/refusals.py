"""The ways in which a rule refuses a key."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from ohae.errors import OhaeError
from ohae.pipeline import layout
from ohae.pipeline.params_file import misread_booleans
from ohae.settings import Settings

S = TypeVar("S", bound=Settings)


def refusal(key: str, reason: str) -> OhaeError:
    return OhaeError(f"{layout.PARAMS}: {key}: {reason}")


def require_known(key: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise refusal(key, f"{name} is unknown; the choices are {', '.join(dict.fromkeys(known)) or 'none'}")


def require_once(key: str, names: Iterable[str], reserved: Collection[str] = ()) -> None:
    for name, count in Counter(list(names)).items():
        if count > 1 or name in reserved:
            raise refusal(key, f"the name {name} is {'used twice' if count > 1 else 'reserved'}")


def changed(key: str, settings: S, changes: Mapping[str, Any]) -> S:
    """`changes` is a block such as a variant's `train`, which has no type until it is laid over `settings`."""
    try:
        result = type(settings).model_validate(settings.model_dump() | dict(changes))
    except ValidationError as error:
        problem = error.errors()[0]
        reason = "it is not a parameter" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise refusal(".".join([key, *map(str, problem["loc"])]), reason.removeprefix("Value error, ")) from None
    if misread := next(misread_booleans(changes, result, [key]), ""):
        raise refusal(misread, "Input should be a number, not true or false")
    return result
