"""What /metrics reports."""

import os

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""The variable that names the folder in which several workers pool their counts."""

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_TEXTS = (1, 2, 4, 8, 16, 32, 64, 128, 256)


class Metrics:
    def __init__(self) -> None:
        self._registry = ours = CollectorRegistry()
        self.requests = Counter("ohae_requests", "Requests answered.", ["route", "status"], registry=ours)
        self.seconds = Histogram("ohae_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=ours)
        self.batches = Histogram("ohae_batch_texts", "Texts scored together.", buckets=_TEXTS, registry=ours)
        self.flags = Counter("ohae_flags", "Texts flagged.", ["output"], registry=ours)
        self.queued = Gauge("ohae_queued_texts", "Texts that wait.", multiprocess_mode="livesum", registry=ours)

    def report(self) -> bytes:
        if SHARED_FOLDER not in os.environ:
            return generate_latest(self._registry)
        pooled = CollectorRegistry()
        MultiProcessCollector(pooled)  # type: ignore[no-untyped-call]
        return generate_latest(pooled)
