"""What /metrics reports. No label holds anything that a client wrote."""

import collections
import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

import numpy as np
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, generate_latest
from prometheus_client.core import HistogramMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector

from ohae.moderate.prediction import Prediction

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""The variable that names the folder in which several workers pool their counts."""

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_TEXTS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
_SCORES = np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, np.inf])
_BOUNDS = [*map(str, _SCORES[:-1]), "+Inf"]
_SCORE_PARTS, _SUM = "ohae_score_parts", "sum"


class Metrics:
    def __init__(self) -> None:
        self._registry = ours = CollectorRegistry()

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(name, meaning, labels, registry=ours)

        self._requests = counter("ohae_requests", "Requests answered.", "route", "status")
        self._seconds = Histogram("ohae_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=ours)
        self._batches = Histogram("ohae_batch_texts", "Texts scored together.", buckets=_TEXTS, registry=ours)
        self._flags = counter("ohae_flags", "Texts flagged.", "output")
        self._actions = counter("ohae_actions", "Texts by action.", "surface", "action")
        # A Histogram takes one value at a time, which would cost more than scoring. These take a batch's counts.
        self._score_parts = counter(_SCORE_PARTS, "", "surface", "output", "part")
        self.queued = Gauge("ohae_queued_texts", "Texts that wait.", multiprocess_mode="livesum", registry=ours)
        self.refused = counter("ohae_refused_attributes", "Attributes that could not be scored.", "attribute")
        self.reloads = counter("ohae_reloads", "Times that a worker read the model again.", "outcome")
        self.shadow_actions = counter("ohae_shadow_actions", "Texts by action.", "surface", "served", "shadow")
        self.shadow_flags = counter("ohae_shadow_flags", "Flags of one model alone.", "surface", "output", "only")
        self.shadow_skipped = counter("ohae_shadow_skipped", "Texts that the shadow model did not score.")
        # Looking labels up takes longer than counting.
        self._labelled = cache(lambda metric, *labels: metric.labels(*labels))

    def answered(self, route: str, status: int, seconds: float) -> None:
        self._labelled(self._requests, route, status).inc()
        self._labelled(self._seconds, route).observe(seconds)

    def record(self, predictions: Sequence[Prediction], surface: str | None) -> None:
        self._batches.observe(len(predictions))
        if not (scored := [each for each in predictions if each.scores]):
            return
        surface = surface or ""
        for output, count in collections.Counter(flag for each in scored for flag in each.flags).items():
            self._labelled(self._flags, output).inc(count)
        for action, count in collections.Counter(each.action for each in scored).items():
            self._labelled(self._actions, surface, action).inc(count)
        outputs, scores = list(scored[0].scores), np.array([list(each.scores.values()) for each in scored])
        for output, total in zip(outputs, scores.sum(axis=0).tolist(), strict=True):
            self._labelled(self._score_parts, surface, output, _SUM).inc(total)
        cells = _SCORES.searchsorted(scores) + np.arange(len(outputs)) * len(_SCORES)
        for cell, count in enumerate(np.bincount(cells.ravel()).tolist()):
            if count:
                column, bucket = divmod(cell, len(_SCORES))
                self._labelled(self._score_parts, surface, outputs[column], _BOUNDS[bucket]).inc(count)

    def collect(self) -> Iterator[Metric]:
        source = MultiProcessCollector(None) if SHARED_FOLDER in os.environ else self._registry  # type: ignore[no-untyped-call]
        return (_score_histogram(each) if each.name == _SCORE_PARTS else each for each in source.collect())

    def report(self) -> bytes:
        return generate_latest(self)


def _score_histogram(counts: Metric) -> Metric:
    series: collections.defaultdict[tuple[str, str], dict[str, float]] = collections.defaultdict(dict)
    for sample in counts.samples:
        if sample.name.endswith("_total"):
            series[sample.labels["surface"], sample.labels["output"]][sample.labels["part"]] = sample.value
    histogram = HistogramMetricFamily("ohae_scores", "Each output's scores.", labels=["surface", "output"])
    for labels, parts in series.items():
        buckets = zip(_BOUNDS, accumulate(parts.get(bound, 0) for bound in _BOUNDS), strict=True)
        histogram.add_metric(labels, list(buckets), parts.get(_SUM, 0))
    return histogram
