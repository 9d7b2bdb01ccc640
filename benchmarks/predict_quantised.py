"""The baseline's scoring in 8 bits against the quicker of two 8-bit peers, and what 8 bits do to dev AUC."""

import ohae
from benchmarks.harness import Result, compared, scoring_rates
from benchmarks.project import baseline, dev_auc, made, rounds_of_comments
from benchmarks.scoring import drift
from benchmarks.stock import best_pipelines, encoder_settings
from benchmarks.stock_int8 import best_int8
from ohae.pipeline import layout, params

ROWS = 384


def benchmark() -> Result:
    models = {"plain": ohae.load(baseline()), "quantised": ohae.load(baseline(), quantise=True)}
    aucs = {name: dev_auc(model) for name, model in models.items()}
    peers = best_int8(made(layout.encoder(params.TRAIN.read().encoder)))
    fp32 = best_pipelines(encoder_settings().layers)["fp32"]
    rates = scoring_rates({"ours": models["quantised"].predict, "fp32": fp32, **peers}, rounds_of_comments(ROWS))
    best = max(peers, key=rates.__getitem__)
    return compared(rates["ours"], rates[best], "rows") | {
        "peer_is": f"Transformers' model in 8 bits under {best}, sorting by length, untrained",
        "peer_batch": peers[best].batch_size,
        "peers": {name: rates[name] for name in peers},
        "against_fp32": compared(rates["ours"], rates["fp32"], "rows"),
        "drift": drift(models["quantised"]),
        "dev_auc": aucs,
    }
