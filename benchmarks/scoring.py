"""A saved model's scoring against Transformers' pipeline, on the same comments."""

import numpy as np

import ohae
from benchmarks.harness import Result, compared, scoring_rates
from benchmarks.machine import on_gpu
from benchmarks.project import comments, dev_auc, rounds_of_comments, scores
from benchmarks.stock import best_pipelines

ROWS, SCORED_ALONE = 2304 if on_gpu() else 384, 50


def against_pipeline(model: ohae.Model, layers: int | None) -> Result:
    """At the same depth, and the precision at which the pipeline is quickest."""
    peers, our_auc = best_pipelines(layers), dev_auc(model)
    rates = scoring_rates({"ours": model.predict, **peers}, rounds_of_comments(ROWS))
    best = max(peers, key=rates.__getitem__)
    return compared(rates["ours"], rates[best], "rows") | {
        "peer_is": f"Transformers' pipeline in {best}, sorting by length, on {layers or 'all'} stock layers, untrained",
        "peer_batch": peers[best].batch_size,
        "drift": drift(model),
        "our_dev_auc": our_auc,
    }


def drift(model: ohae.Model) -> float:
    """The most that a score moves with its batch."""
    texts = [record.text for record in comments("valid")[:SCORED_ALONE]]
    return float(np.abs(np.subtract(scores(model, texts), [scores(model, [text])[0] for text in texts])).max())
