"""Korean hate-speech classifiers that do not mistake a mention of a group for an attack on it."""

from typing import TYPE_CHECKING

from ohae.errors import OhaeError as OhaeError

if TYPE_CHECKING:
    from ohae.api import *  # noqa: F403

    __version__: str
else:
    # Every stage and command imports this package, so the API's libraries wait until they are asked for.
    def __getattr__(name: str) -> object:
        from importlib import import_module, util

        if name == "__version__":
            from importlib import metadata

            return next(found.version for each in ("ohae", "ohae-slim") for found in metadata.distributions(name=each))
        if name == "__all__":
            return sorted([*import_module(".api", __name__).__all__, "OhaeError", "__version__"])
        # `from ohae import files` asks here before it looks for the module.
        is_public = name.isidentifier() and not name.startswith("_") and not util.find_spec(f".{name}", __name__)
        if is_public and name in __getattr__("__all__"):
            return getattr(import_module(".api", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __getattr__("__all__")
