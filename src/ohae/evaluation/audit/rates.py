"""A share of rows, with its counts and its interval."""

import math
from collections.abc import Iterable

from ohae.evaluation.intervals import wilson_interval

Rate = dict[str, float]
"""`count`, `rows`, `value`, `low` and `high`. The last three are NaN where there are no rows."""


def rate(count: int, rows: int) -> Rate:
    bounds = wilson_interval(count / rows, rows) if rows else dict.fromkeys(("value", "low", "high"), math.nan)
    return {"count": count, "rows": rows, **bounds}


def rate_of(flags: Iterable[object]) -> Rate:
    found = [bool(flag) for flag in flags]
    return rate(sum(found), len(found))
