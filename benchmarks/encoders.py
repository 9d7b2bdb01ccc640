"""The baseline's scoring against Transformers, at the same depth and on the same comments."""

from collections.abc import Mapping

import numpy as np

import ohae
from benchmarks.harness import Result, compared, scoring_rates
from benchmarks.machine import on_gpu
from benchmarks.project import baseline, comments, dev_auc, made, rounds_of, scores, texts_of
from benchmarks.stock import Batched, best_pipelines, encoder_settings
from benchmarks.stock_int8 import best_int8
from ohae.pipeline import layout, params

_ROWS, _SCORED_ALONE = 2304 if on_gpu() else 512, 50


def benchmark_predict() -> Result:
    peers = best_pipelines(encoder_settings().layers)
    return _against_quickest(ohae.load(baseline()), peers, "Transformers' pipeline in {}")


def benchmark_predict_quantised() -> Result:
    peers = best_int8(made(layout.encoder(params.TRAIN.read().encoder)))
    return _against_quickest(ohae.load(baseline(), quantise=True), peers, "Transformers' model in 8 bits under {}")


def _against_quickest(model: ohae.Model, peers: Mapping[str, Batched], peer_is: str) -> Result:
    """`drift` is the most that a score moves with its batch."""
    texts = texts_of(comments("valid")[:_SCORED_ALONE])
    drift = np.abs(np.subtract(scores(model, texts), [scores(model, [text])[0] for text in texts])).max()
    rates = scoring_rates({"ours": model.predict, **peers}, rounds_of(comments("train"), _ROWS))
    best = max(peers, key=rates.__getitem__)
    return compared(rates["ours"], rates[best], "rows") | {
        "peer_is": f"{peer_is.format(best)}, sorting by length, at the baseline's depth, untrained",
        "peer_batch": peers[best].batch_size,
        "drift": float(drift),
        "our_dev_auc": dev_auc(model),
    }
