"""One queue in front of the model, so that requests that arrive together are scored together."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from ohae.models import protocol
from ohae.models.detector import Detector
from ohae.models.protocol import Floats, Occlusions
from ohae.moderate.prediction import Prediction, in_batches, predict
from ohae.moderate.spans.flagged import with_spans
from ohae.serve.limits import Limits
from ohae.serve.metrics import Metrics
from ohae.serve.refusal import Refusal

# A larger batch is no quicker per text, and keeps its first request waiting.
_BATCH_TEXTS = 256


class Wanted(NamedTuple):
    """What a request asks for beyond the plain scores."""

    output: str | None = None
    threshold: float | None = None
    spans: bool = False
    mask: bool = False


_PLAIN = Wanted()


class _Job(NamedTuple):
    texts: Sequence[str]
    wanted: Wanted
    answer: asyncio.Future[list[Prediction]]


class Scorer:
    """The model runs on one thread of its own: tokenizers cannot be shared, and the server must go on answering."""

    def __init__(self, detector: Detector, limits: Limits, metrics: Metrics) -> None:
        self.detector = detector
        self.limits = limits
        self._metrics = metrics
        self._thread = ThreadPoolExecutor(1, "model")
        self._queue: deque[_Job] = deque()
        self._queued_texts = 0
        self._draining: asyncio.Task[None] | None = None

    async def predict(self, texts: Sequence[str], wanted: Wanted = _PLAIN) -> list[Prediction]:
        self.limits.check(texts)
        if not texts:
            return []
        # An empty queue takes any request, or one larger than the queue would be told to retry for ever.
        if self._queue and self._queued_texts + len(texts) > self.limits.queue:
            raise Refusal(429, f"the queue of {self.limits.queue:,} texts is full: try again in a second")
        job = _Job(texts, wanted, asyncio.get_running_loop().create_future())
        self._queue.append(job)
        self._count_queued(len(texts))
        self._draining = self._draining or asyncio.create_task(self._drain())
        return await job.answer

    def shared_detector(self) -> Detector:
        """For long work on another thread. Its batches take turns with those of the queue."""
        return replace(self.detector, scorer=_OnThread(self.detector.scorer, self._thread))

    def close(self) -> None:
        self._thread.shutdown()

    async def _drain(self) -> None:
        """No request waits for company: a batch is whatever came while the last one was being scored."""
        try:
            while jobs := self._next_batch():
                outcomes = await asyncio.wrap_future(self._thread.submit(self._outcomes, jobs))
                for job, outcome in zip(jobs, outcomes, strict=True):
                    if job.answer.cancelled():
                        continue
                    if isinstance(outcome, Exception):
                        job.answer.set_exception(outcome)
                    else:
                        job.answer.set_result(outcome)
        finally:
            self._draining = None

    def _next_batch(self) -> list[_Job]:
        jobs, size = [], 0
        while self._queue and size < _BATCH_TEXTS:
            jobs.append(self._queue.popleft())
            size += len(jobs[-1].texts)
        self._count_queued(-size)
        return jobs

    def _count_queued(self, change: int) -> None:
        self._queued_texts += change
        self._metrics.queued.set(self._queued_texts)

    def _outcomes(self, jobs: Sequence[_Job]) -> Sequence[list[Prediction] | Exception]:
        try:
            return self._score(jobs)
        except Exception as error:
            # A text that breaks the model fails its own request, and no other.
            return [error] if len(jobs) == 1 else [self._outcomes([job])[0] for job in jobs]

    def _score(self, jobs: Sequence[_Job]) -> list[list[Prediction]]:
        texts: defaultdict[Wanted, list[str]] = defaultdict(list)
        for job in jobs:
            texts[job.wanted] += job.texts
        found = {wanted: iter(self._predictions(alike, wanted)) for wanted, alike in texts.items()}
        answers = [list(islice(found[job.wanted], len(job.texts))) for job in jobs]
        self._metrics.batches.observe(sum(map(len, answers)))
        for output, count in Counter(flag for answer in answers for row in answer for flag in row.flags).items():
            self._metrics.flags.labels(output).inc(count)
        return answers

    def _predictions(self, texts: Sequence[str], wanted: Wanted) -> list[Prediction]:
        detector = self.detector.choosing(wanted.output).at(wanted.threshold)
        predictions = []
        for batch in in_batches(texts, len):
            plain = predict(detector, batch)
            predictions += with_spans(detector, plain, mask=wanted.mask) if wanted.spans or wanted.mask else plain
        return predictions


@dataclass(frozen=True)
class _OnThread:
    scorer: protocol.Scorer
    thread: Executor

    @property
    def outputs(self) -> Sequence[str]:
        return self.scorer.outputs

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        return self.thread.submit(self.scorer.margins, texts, occluded).result()
