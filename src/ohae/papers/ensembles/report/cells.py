"""Wording that the ensemble paper's pages share."""

from ohae.metrics.intervals import Interval


def page(title: str, note: str, *blocks: str) -> str:
    parts = [f"# {title}", *([f"> **{note}**"] if note else []), *blocks]
    return "\n\n".join(part.rstrip("\n") for part in parts) + "\n"


def with_interval(interval: Interval, signed: bool = False) -> str:
    form = "+z.3f" if signed else ".3f"
    return f"{interval['value']:{form}} [{interval['low']:{form}}, {interval['high']:{form}}]"
