"""The parameters of 0.1 and 0.2, as they are written now."""

from collections.abc import Callable
from typing import Any


def upgraded(given: Any) -> Any:
    """Whatever has another shape is left for the checks to refuse."""
    if not isinstance(given, dict):
        return given
    blocks = {name: upgrade(given[name]) for name, upgrade in _BY_BLOCK.items() if isinstance(given.get(name), dict)}
    return given | blocks | {"compared": given.get("compared", {})}  # dvc.yaml has the same default.


def _release(old: dict[str, Any]) -> dict[str, Any]:
    """It was an encoder with an n-gram member, and 0.2's packaged model was distilled from it."""
    if not isinstance(packaged := old.get("packaged", {}), dict) or "model" in packaged:
        return old
    match old.get("blend"), packaged.get("recipe", {}):
        case dict(blend), dict(recipe) if "graded" not in recipe:
            # `graded` brings the rows that `supplement` did.
            recipe = {"graded": {}, "written": {"fills": 2}} | _without(recipe, "supplement")
            kept = {"rule" if key == "merit" else key: value for key, value in old.items()}
            return kept | {"blend": _without(blend, "ngram", "linear"), "packaged": {"recipe": recipe, "model": {}}}
    return old


def _trials(old: dict[str, Any]) -> dict[str, Any]:
    """The release was a variant, which the trials named, with its augmentation pools for each domain."""
    match old:
        case {"left_out": {"domains": dict(domains)}}:
            old = old | {"left_out": {"domains": list(_without(domains, "none"))}}
    return _without(old, "released")


def _without(block: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {name: value for name, value in block.items() if name not in keys}


_BY_BLOCK: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    "release": _release,
    "trials": _trials,
    "members": lambda old: old | {"graded": old.get("graded", {})},
}
