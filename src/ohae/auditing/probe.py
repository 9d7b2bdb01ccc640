"""What a probe is: one question that the audit asks of every model.

If there is a template `probes/KEY.html`, its `title` and `section(part)` go on the page.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, Generic, TypeVar

from ohae.auditing.sets import AuditSets, ScoredModel
from ohae.auditing.settings import AuditSettings
from ohae.auditing.wording import Wording
from ohae.metrics.intervals import Rate, rate
from ohae.models.detector import Detector

Found = TypeVar("Found")
_NAMED = 5
_FEWEST_NAMED = 2


class Probe(ABC, Generic[Found]):
    """`Found` is the type of its findings on one model, which are made of plain dicts and lists."""

    key: ClassVar[str]
    """Where the findings go in each model's dict, and the name of the template."""
    names_the_model: ClassVar[bool] = False
    """Only a summary that names its model is given when there are several."""

    @staticmethod
    def summary(found: Found, model: str, say: Wording) -> Iterable[str]:
        """The findings on the model of that name, as sentences for the terminal and the top of the page."""
        return ()


@dataclass
class SetProbe(Probe[Found]):
    """Looks at a user's comments or the stress test. One instance sees every model, so it can prepare once."""

    sets: AuditSets
    settings: AuditSettings
    max_fpr: float | None = None
    rescores: ClassVar[bool] = False
    """Whether it gives the model new texts, which costs far more than reading its scores on the sets."""

    @abstractmethod
    def measure(self, model: ScoredModel) -> Found:
        """The findings on one model."""


class CaseProbe(Probe[Found]):
    """Brings its own texts, which ship with the package."""

    @abstractmethod
    def measure(self, detector: Detector) -> Found:
        """The findings on one model."""


def highest(rates: Mapping[str, Rate]) -> dict[str, Rate]:
    """The highest rates. They go by the interval's lower end, so that one row of one does not lead."""
    ranked = sorted(rates.items(), key=lambda item: -item[1]["low"])
    return dict(islice(((name, found) for name, found in ranked if found["count"] >= _FEWEST_NAMED), _NAMED))


def lowest(rates: Mapping[str, Rate]) -> dict[str, Rate]:
    """The same where a low rate is the fault."""
    failures = {name: rate(found["rows"] - found["count"], found["rows"]) for name, found in rates.items()}
    return {name: rates[name] for name in highest(failures)}
