"""Timing two ways of doing the same work."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

Result = dict[str, Any]
"""`ratio`, `ours`, `peer` and `unit`, and whatever else a benchmark records. A higher ratio is better."""

Score = Callable[[list[str]], object]

USERS_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
"""For a new process: as it was before ohae set anything, and with bytecode, which an installed package has."""


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def rates(sides: Sequence[Callable[[], object]], amount: int, rounds: int) -> list[float]:
    """Each side's median rate over `amount` things. They take turns, so a change in the machine's load meets all."""
    turns = [[seconds(side) for side in sides] for _ in range(rounds)]
    return [amount / median(side) for side in zip(*turns, strict=True)]


def scoring_rates(sides: Mapping[str, Score], rounds: Sequence[list[str]]) -> dict[str, float]:
    """As `rates`, with other texts in each round, so that no side gains by remembering them."""
    turns = [[len(texts) / seconds(partial(score, texts)) for score in sides.values()] for texts in rounds]
    return dict(zip(sides, map(median, zip(*turns, strict=True)), strict=True))


def compared(ours: float, peer: float, things: str) -> Result:
    return {"ratio": ours / peer, "ours": ours, "peer": peer, "unit": f"{things} per second"}


def race(ours: Callable[[], object], peer: Callable[[], object], amount: int, things: str, rounds: int = 3) -> Result:
    our_rate, peer_rate = rates([ours, peer], amount, rounds)
    return compared(our_rate, peer_rate, things)
