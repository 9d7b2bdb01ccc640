"""A saved model's scoring against Transformers' pipeline, at the same depth and on the same comments."""

import numpy as np

import ohae
from benchmarks.harness import Result, race
from benchmarks.project import comments
from benchmarks.stock import best_pipeline

_SCORED_ALONE = 100


def scores(model: ohae.Model, texts: list[str]) -> list[float]:
    return [prediction.score or 0.0 for prediction in model.predict(texts)]


def against_pipeline(model: ohae.Model, layers: int | None = None) -> Result:
    texts = list(dict.fromkeys(record.text for record in comments("valid")))
    peer, batch_size = best_pipeline(texts, layers)
    together = scores(model, texts)[:_SCORED_ALONE]
    alone = [scores(model, [text])[0] for text in texts[:_SCORED_ALONE]]
    drift = float(np.abs(np.subtract(together, alone)).max())
    return race(lambda: model.predict(texts), peer, len(texts), "rows") | {"peer_batch": batch_size, "drift": drift}
