"""Which few of many rates are worth naming."""

from collections.abc import Mapping
from itertools import islice

from ohae.metrics.intervals import Rate, rate

_NAMED = 5
_FEWEST_NAMED = 2


def highest(rates: Mapping[str, Rate]) -> dict[str, Rate]:
    """The highest rates. They go by the interval's lower end, so that one row of one does not lead."""
    ranked = sorted(rates.items(), key=lambda item: -item[1]["low"])
    return dict(islice(((name, found) for name, found in ranked if found["count"] >= _FEWEST_NAMED), _NAMED))


def lowest(rates: Mapping[str, Rate]) -> dict[str, Rate]:
    """The same where a low rate is the fault."""
    failures = {name: rate(found["rows"] - found["count"], found["rows"]) for name, found in rates.items()}
    return {name: rates[name] for name in highest(failures)}
