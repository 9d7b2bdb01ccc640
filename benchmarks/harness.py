"""Timing two ways of doing the same work."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import Any

Result = dict[str, Any]
"""`ratio`, `ours`, `peer` and `unit`, and whatever else a benchmark records. A higher ratio is better."""


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def race(ours: Callable[[], object], peer: Callable[[], object], amount: int, things: str, rounds: int = 3) -> Result:
    """Each side's median rate over `amount` things. They take turns, so a change in the machine's load meets both."""
    turns = [(seconds(ours), seconds(peer)) for _ in range(rounds)]
    our_rate, peer_rate = (amount / median(side) for side in zip(*turns, strict=True))
    return {"ratio": our_rate / peer_rate, "ours": our_rate, "peer": peer_rate, "unit": f"{things} per second"}
