"""What the routes share: the model in service, and the queues in front of it.

Short requests that arrive together are scored together. A long one has a thread of its own, and takes turns with them.
"""

import asyncio
import heapq
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import islice
from time import monotonic
from typing import TypeVar

from fastapi import Request

from ohae.errors import OhaeError
from ohae.moderate.prediction import Prediction
from ohae.serve.limits import ClientLeft, Limits, Refusal
from ohae.serve.loaded import Loaded, Sources, Wanted
from ohae.serve.metrics import Metrics
from ohae.serve.shadow import Shadow
from ohae.serve.turns import SLICE_CHARACTERS, Turns, Work, size_of, slices

log = logging.getLogger(__name__)
T = TypeVar("T")

# A larger batch is little quicker per text, and keeps its first request waiting.
_BATCH_CHARACTERS = 2 * SLICE_CHARACTERS
# In a flood every request waits anyway, and each pause between batches goes to refusals.
_FLOOD_BATCH_CHARACTERS = 4 * _BATCH_CHARACTERS
# Finding a flagged text's phrases scores it about this many times.
_SPANS_TIMES = 20
# A request lets shorter ones pass for this long per character, so they go first and none waits for ever.
_PATIENCE_SECONDS = 1e-4
_LONG_REQUESTS = 64
_LOOK_SECONDS = 0.05
_FLOOD_SECONDS, _STILL_SECONDS = 0.25, 0.05


@dataclass(order=True)
class _Short:
    due: float
    size: int = field(compare=False)
    texts: Sequence[str] = field(compare=False)
    wanted: Wanted = field(compare=False)
    answer: asyncio.Future[list[Prediction]] = field(compare=False)


class Service:
    def __init__(self, loaded: Loaded, limits: Limits) -> None:
        self.loaded = loaded
        """A request reads this once, so that one model gives its whole answer."""
        self.limits = limits
        self.metrics = Metrics()
        self.turns = Turns()
        self._shadow = Shadow(self.metrics)
        self._batch_thread = ThreadPoolExecutor(1, "short")
        self._long_threads = ThreadPoolExecutor(_LONG_REQUESTS, "long")
        self._guard = threading.Lock()
        self._short: list[_Short] = []
        self._short_texts = 0
        self._flooded_until = 0.0
        self._long: set[Work] = set()
        self._draining: asyncio.Task[None] | None = None

    def reload(self, sources: Sources) -> None:
        """Whatever is wrong with the new files, the old model stays in service."""
        try:
            self.loaded = sources.open()
        except Exception as error:
            reason = error if isinstance(error, OhaeError | OSError) else repr(error)
            log.error("error: %s. Version %s stays in service.", reason, self.loaded.version)
            self.metrics.reloads.labels("failed").inc()
        else:
            log.info("Now serving version %s.", self.loaded.version)
            self.metrics.reloads.labels("done").inc()

    def close(self) -> None:
        self._shadow.close()

    def check_room(self) -> None:
        if self._short_texts >= self.limits.queue:
            self._flooded_until = monotonic() + _FLOOD_SECONDS
            raise self._full()

    async def predict(self, request: Request, texts: Sequence[str], wanted: Wanted) -> list[Prediction]:
        if not texts:
            return []
        size = size_of(texts) * (_SPANS_TIMES if wanted.spans or wanted.mask else 1)
        if size > SLICE_CHARACTERS:
            return await self._predict_long(request, texts, wanted)
        self.check_room()
        short = _Short(monotonic() + size * _PATIENCE_SECONDS, size, texts, wanted, asyncio.Future())
        with self._guard:
            heapq.heappush(self._short, short)
            self._count_short(len(texts))
        self._draining = self._draining or asyncio.create_task(self._drain())
        return await _unless_gone(request, short.answer)

    async def in_turns(self, request: Request, task: Callable[[Work], T], texts: int = 1) -> T:
        """Run long work on a thread of its own, until it is done or the client hangs up."""
        if len(self._long) >= _LONG_REQUESTS:
            raise self._full()
        self._long.add(work := Work(self.turns, waiting=texts))
        self.metrics.queued.inc(texts)
        try:
            return await _unless_gone(request, asyncio.wrap_future(self._long_threads.submit(task, work)))
        finally:
            work.is_wanted = False
            self._long.remove(work)
            self.metrics.queued.dec(texts)

    async def _predict_long(self, request: Request, texts: Sequence[str], wanted: Wanted) -> list[Prediction]:
        # One long comment is someone's post, and must not be refused because of another client's backlog.
        if len(texts) > 1 and sum(work.waiting for work in self._long) >= self.limits.queue:
            raise self._full()

        def task(work: Work) -> list[Prediction]:
            predictions = []
            for part in slices(texts):
                work.waiting = len(texts) - part.stop
                predictions += wanted.predictions(texts[part], work)
                self._record(predictions[part], wanted)
            return predictions

        return await self.in_turns(request, task, len(texts))

    async def _drain(self) -> None:
        """No request waits for company: a batch is whatever came while the model was busy."""
        try:
            while self._short:
                scoring = self._batch_thread.submit(self._score_batch)
                if self._is_flooded():
                    # Passing the interpreter to and fro for each refusal would cost a third of the answers. So the
                    # event loop stands still for the batch, and then refuses at once all that has arrived.
                    wait([scoring], _STILL_SECONDS)
                for short, outcome in await asyncio.wrap_future(scoring):
                    if short.answer.cancelled():
                        continue
                    if isinstance(outcome, Exception):
                        short.answer.set_exception(outcome)
                    else:
                        short.answer.set_result(outcome)
        finally:
            self._draining = None

    def _score_batch(self) -> list[tuple[_Short, list[Prediction] | Exception]]:
        with self.turns.taken():
            batch, size = [], 0
            most = _FLOOD_BATCH_CHARACTERS if self._is_flooded() else _BATCH_CHARACTERS
            with self._guard:
                while self._short and size < most:
                    self._count_short(-len((short := heapq.heappop(self._short)).texts))
                    if not short.answer.cancelled():
                        batch.append(short)
                        size += short.size
            return list(zip(batch, self._outcomes(batch), strict=True))

    def _outcomes(self, batch: Sequence[_Short]) -> Sequence[list[Prediction] | Exception]:
        texts: defaultdict[Wanted, list[str]] = defaultdict(list)
        for short in batch:
            texts[short.wanted] += short.texts
        try:
            found = {wanted: wanted.predictions(alike) for wanted, alike in texts.items()}
        except Exception as error:
            # A text that breaks the model fails its own request, and no other.
            return [error] if len(batch) == 1 else [self._outcomes([short])[0] for short in batch]
        for wanted, predictions in found.items():
            self._record(predictions, wanted)
        unclaimed = {wanted: iter(predictions) for wanted, predictions in found.items()}
        return [list(islice(unclaimed[short.wanted], len(short.texts))) for short in batch]

    def _record(self, predictions: Sequence[Prediction], wanted: Wanted) -> None:
        self.metrics.record(predictions, wanted.surface)
        self._shadow.offer(predictions, wanted)

    def _count_short(self, change: int) -> None:
        self._short_texts += change
        self.metrics.queued.inc(change)

    def _is_flooded(self) -> bool:
        return monotonic() < self._flooded_until

    def _full(self) -> Refusal:
        return Refusal(429, "the queue is full: try again in a second")


async def _unless_gone(request: Request, answer: asyncio.Future[T]) -> T:
    """Most answers come before the first look, so they cost no watcher of their connection."""
    try:
        while not (await asyncio.wait([answer], timeout=_LOOK_SECONDS))[0]:
            if await request.is_disconnected():
                raise ClientLeft
        return answer.result()
    finally:
        answer.cancel()
