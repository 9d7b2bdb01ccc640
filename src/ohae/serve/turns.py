"""Taking turns at the model, so that long work holds nobody up and can be stopped.

Only one thread may use a model at a time, since tokenizers cannot be shared. Long work therefore reaches it in slices.
"""

import heapq
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from time import monotonic

import numpy as np

from ohae.models.protocol import Floats, Occlusions, Scorer
from ohae.serve.limits import ClientLeft

# A few milliseconds of the packaged model. Smaller slices cost it speed.
SLICE_CHARACTERS = 4000
# However short a text is, it costs about as much as this many more characters.
_TEXT_CHARACTERS = 10
_BUSY_SECONDS = 0.005


def size_of(texts: Sequence[str]) -> int:
    return sum(map(len, texts)) + _TEXT_CHARACTERS * len(texts)


def slices(texts: Sequence[str]) -> Iterator[slice]:
    """A text is never cut, so a long one is a slice of its own."""
    start = size = 0
    for place, text in enumerate(texts):
        size += (more := len(text) + _TEXT_CHARACTERS)
        if size > SLICE_CHARACTERS and place > start:
            yield slice(start, place)
            start, size = place, more
    yield slice(start, len(texts))


class Turns:
    """A lock that passes to the waiting thread that has been served least."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._is_taken = False
        self._waiting: list[tuple[int, int, threading.Event]] = []
        self._arrivals = count()

    @contextmanager
    def taken(self, served: int = 0) -> Iterator[None]:
        called = None
        with self._guard:
            if self._is_taken:
                heapq.heappush(self._waiting, (served, next(self._arrivals), called := threading.Event()))
            self._is_taken = True
        if called:
            called.wait()
        try:
            yield
        finally:
            with self._guard:
                if self._waiting:
                    heapq.heappop(self._waiting)[-1].set()
                else:
                    self._is_taken = False


@dataclass(eq=False)
class Work:
    """One long request, on a thread of its own."""

    turns: Turns
    waiting: int = 0
    """The texts that it has yet to begin."""
    served: int = 0
    is_wanted: bool = True
    _busy_until: float = 0

    def check(self) -> None:
        if not self.is_wanted:
            raise ClientLeft

    def give_way(self) -> None:
        """For long work away from the model. NumPy lets go of the interpreter hundreds of times in a slice, and
        beside a thread that never rests it would have to wait each time to get it back."""
        if monotonic() > self._busy_until:
            self.served += SLICE_CHARACTERS // 2
            with self.turns.taken(self.served):
                self._busy_until = monotonic() + _BUSY_SECONDS

    @contextmanager
    def turn(self, size: int) -> Iterator[None]:
        self.served += size
        with self.turns.taken(self.served):
            self.check()
            yield


@dataclass(frozen=True)
class InTurns:
    """A scorer that takes a turn for each slice."""

    scorer: Scorer
    work: Work

    @property
    def outputs(self) -> Sequence[str]:
        return self.scorer.outputs

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        parts = []
        for part in slices(texts):
            with self.work.turn(size_of(texts[part])):
                parts.append(self.scorer.margins(texts[part], occluded and occluded[part]))
        return np.concatenate(parts)
