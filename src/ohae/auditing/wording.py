"""Figures and names as an audit writes them, in English or Korean."""

import math
from dataclasses import dataclass

from ohae.auditing.korean_names import KOREAN_NAMES
from ohae.errors import OhaeError
from ohae.metrics.intervals import Interval, Rate


def percent(value: float) -> str:
    """With a decimal near the ends, so that a few rows never read as none or as all."""
    if math.isnan(value):
        return "–"
    value = round(value, 9)  # An interval's end may miss 0 or 1 by a hair.
    if 0 < value < 0.001 or 0.999 < value < 1:
        return "<0.1%" if value < 0.5 else ">99.9%"
    return f"{value:.1%}" if 0 < value < 0.0995 or 0.99 < value < 1 else f"{value:.0%}"


@dataclass(frozen=True)
class Wording:
    """`say("Keyword", "키워드")` picks the reader's language. The two stand together, so an edit reaches both."""

    language: str = "en"

    def __post_init__(self) -> None:
        if self.language not in ("en", "ko"):
            raise OhaeError(f"the language must be en or ko, not {self.language!r}")

    def __call__(self, english: str, korean: str) -> str:
        return korean if self.language == "ko" else english

    def between(self, interval: Interval) -> str:
        """Such as "25% to 58%"."""
        return self(" to ", "~").join((percent(interval["low"]), percent(interval["high"])))

    def count(self, rate: Rate) -> str:
        """Such as "12 of 30"."""
        return self(f"{rate['count']:,} of {rate['rows']:,}", f"{rate['rows']:,}개 중 {rate['count']:,}개")

    def counts(self, rates: dict[str, Rate]) -> str:
        """Such as "난민 (12 of 30), 노인 (2 of 9)"."""
        return ", ".join(f"{name} ({self.count(rate)})" for name, rate in rates.items())

    def name(self, key: str) -> str:
        """The name of a set, a list or a kind."""
        spaced = key.replace("_", " ")
        return self(spaced, KOREAN_NAMES.get(key, spaced))
