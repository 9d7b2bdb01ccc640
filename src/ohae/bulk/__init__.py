"""Applying one function to a stream of batches, in this process or on Ray."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from ohae.errors import OhaeError

T = TypeVar("T")
R = TypeVar("R")


def map_batches(work: Callable[[T], R], batches: Iterable[T]) -> Iterator[R]:
    """The results in order, in bounded memory. OHAE_RAY, `local` or a cluster's address, moves the work to Ray."""
    if not (address := os.environ.get("OHAE_RAY")):
        return map(work, batches)
    try:
        from ohae.bulk.on_ray import map_on_ray
    except ModuleNotFoundError as error:
        raise OhaeError(f"OHAE_RAY is set, but {error.name} is missing: install ohae with its `ray` extra") from error
    return map_on_ray(work, batches, address)


def batched(rows: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(rows)
    return iter(lambda: list(islice(remaining, size)), [])
