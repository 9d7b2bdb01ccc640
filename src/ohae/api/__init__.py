"""What `import ohae` offers."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from ohae.api.model import Model, load
from ohae.errors import OhaeError
from ohae.missing_library import explaining_missing_library
from ohae.moderate.prediction import FlaggedSpan, Prediction

__all__ = ["Audit", "Calibration", "FlaggedSpan", "Model", "Prediction", "audit", "calibrate", "load", "train"]

if TYPE_CHECKING:
    from ohae.api.auditing import audit
    from ohae.api.calibrating import calibrate
    from ohae.api.training import train
    from ohae.auditing.result import Audit
    from ohae.moderate.site_thresholds import Calibration
else:
    # Scoring must not need the libraries behind these.
    _ON_DEMAND = {
        "audit": "ohae.api.auditing:audit",
        "Audit": "ohae.auditing.result:Audit",
        "calibrate": "ohae.api.calibrating:calibrate",
        "Calibration": "ohae.moderate.site_thresholds:Calibration",
        "train": "ohae.api.training:train",
    }

    def __getattr__(name: str) -> object:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        explaining = explaining_missing_library()
        try:
            found = explaining(resolve_name)(_ON_DEMAND[name])
        except OhaeError:
            # The error waits for a call, so that `help(ohae)` and `from ohae import *` work in the slim package.
            return explaining(lambda *arguments, **options: resolve_name(_ON_DEMAND[name])(*arguments, **options))
        return globals().setdefault(name, found if isinstance(found, type) else explaining(found))
