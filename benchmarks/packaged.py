"""The packaged model, with all its outputs, against what a user would otherwise run. The two models differ."""

from collections.abc import Mapping

import ohae
from benchmarks.harness import Result, Score, compared, scoring_rates
from benchmarks.project import dev_auc, made, megabytes, rounds_of_comments
from benchmarks.stock import PACKAGED_PEER_LAYERS, best_pipelines
from ohae.pipeline import layout

ROWS = 512


def benchmark() -> Result:
    model, peers = ohae.load(made(layout.PACKAGED)), best_pipelines(PACKAGED_PEER_LAYERS)
    result = against_quickest(model, model.predict, peers, ROWS)
    return result | {"peer_batch": peers[result["peer_precision"]].batch_size, "size_mb": megabytes(layout.PACKAGED)}


def against_quickest(model: ohae.Model, ours: Score, peers: Mapping[str, Score], rows: int) -> Result:
    our_auc = dev_auc(model)
    rates = scoring_rates({"ours": ours, **peers}, rounds_of_comments(rows))
    best = max(peers, key=rates.__getitem__)
    return compared(rates["ours"], rates[best], "rows") | {
        "peer_is": f"Transformers' pipeline at its best settings on {PACKAGED_PEER_LAYERS} stock layers, untrained",
        "peer_precision": best,
        "our_dev_auc": our_auc,
    }
