"""A second model scores what the first has answered, and the metrics count where they differ."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from ohae.moderate.prediction import Prediction
from ohae.serve.limits import refusal_for
from ohae.serve.loaded import Wanted
from ohae.serve.metrics import Metrics

# A slow shadow skips texts. It holds up neither an answer nor a shutdown.
_WAITING_BATCHES = 64


class Shadow:
    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics
        self._thread = ThreadPoolExecutor(1, "shadow")
        self._room = threading.Semaphore(_WAITING_BATCHES)

    def offer(self, served: Sequence[Prediction], wanted: Wanted) -> None:
        if not wanted.loaded.shadows:
            return
        if self._room.acquire(blocking=False):
            self._thread.submit(self._compare, served, wanted)
        else:
            self._metrics.shadow_skipped.inc(len(served))

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _compare(self, served: Sequence[Prediction], wanted: Wanted) -> None:
        try:
            shadowed = wanted.shadow_predictions([each.text for each in served])
        except Exception as error:
            refusal_for(error)
            self._metrics.shadow_skipped.inc(len(served))
            return
        finally:
            self._room.release()
        surface = wanted.surface or ""
        for first, second in zip(served, shadowed, strict=True):
            if first.scores:
                self._metrics.shadow_actions.labels(surface, first.action, second.action).inc()
            for output in {*first.flags} ^ {*second.flags}:
                self._metrics.shadow_flags.labels(
                    surface, output, "served" if output in first.flags else "shadow"
                ).inc()
