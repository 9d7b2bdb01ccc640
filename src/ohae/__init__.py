"""Korean hate-speech classifiers that do not mistake a mention of a group for an attack on it."""

from typing import TYPE_CHECKING

from ohae.errors import OhaeError

__all__ = ["Audit", "Model", "OhaeError", "Prediction", "__version__", "audit", "load"]

if TYPE_CHECKING:
    from ohae.api import Audit, Model, Prediction, audit, load

    __version__: str
else:
    # Every stage and command imports this package, so the API's libraries wait until they are asked for.
    def __getattr__(name: str) -> object:
        if name == "__version__":
            from importlib.metadata import version

            return version(__name__)
        if name in __all__:
            from ohae import api

            return getattr(api, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
