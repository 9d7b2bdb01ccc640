"""Applying one function to a stream of batches, in this process or on Ray."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from ohae.errors import OhaeError

T = TypeVar("T")
R = TypeVar("R")
_FEW_BATCHES = 8


def map_batches(work: Callable[[T], R], batches: Iterable[T]) -> Iterator[R]:
    """The results in order, in bounded memory. OHAE_RAY, `local` or a cluster's address, moves the work to Ray."""
    if not (address := os.environ.get("OHAE_RAY")):
        return map(work, batches)
    try:
        from ohae.bulk.on_ray import map_on_ray
    except ModuleNotFoundError as error:
        raise OhaeError(f"OHAE_RAY is set, but {error.name} is missing: install ohae with its `ray` extra") from error
    return map_on_ray(work, batches, address)


def map_on_every_core(work: Callable[[T], R], batches: Iterable[T]) -> Iterator[R]:
    """As `map_batches`, for work that uses one core. A short stream does not repay starting the processes."""
    if os.environ.get("OHAE_RAY"):
        yield from map_batches(work, batches)
        return
    from joblib import Parallel, delayed

    remaining = iter(batches)
    first = list(islice(remaining, _FEW_BATCHES))
    parallel = Parallel(n_jobs=1 if len(first) < _FEW_BATCHES else -1, return_as="generator", batch_size=1)
    yield from parallel(delayed(work)(batch) for batch in chain(first, remaining))


def batched(rows: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(rows)
    return iter(lambda: list(islice(remaining, size)), [])
