"""Scoring a large file on several cores."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from ohae.bulk import map_batches
from ohae.threads import limit_threads, thread_count

T = TypeVar("T")
R = TypeVar("R")

# Fewer batches do not repay starting the workers, and one reader cannot keep more workers busy.
_FEW_BATCHES = 24
_MOST_WORKERS = 8


def map_on_cores(work: Callable[[T], R], batches: Iterable[T], at_once: bool = False) -> Iterator[R]:
    """The results in order, in bounded memory. With `at_once`, each comes before the next batch is read."""
    workers = min(thread_count(), _MOST_WORKERS)
    # PyTorch uses every core by itself, and its models are too large to copy.
    if at_once or workers == 1 or "torch" in sys.modules or os.environ.get("OHAE_RAY"):
        yield from map_batches(work, batches)
        return
    remaining = iter(batches)
    if len(first := list(islice(remaining, _FEW_BATCHES))) < _FEW_BATCHES:
        yield from map(work, first)
        return

    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(workers, get_context("spawn"), _start_worker) as pool:
        running: deque[Future[R]] = deque()
        for batch in chain(first, remaining):
            running.append(pool.submit(work, batch))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        yield from (each.result() for each in running)


def _start_worker() -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    limit_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    threading.Thread(target=end_with_parent, daemon=True).start()
