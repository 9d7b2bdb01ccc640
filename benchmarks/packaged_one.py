"""As `packaged`, with one text to a call."""

from collections.abc import Callable

import ohae
from benchmarks.harness import Result, Score
from benchmarks.packaged import against_quickest
from benchmarks.project import made
from benchmarks.stock import PACKAGED_PEER_LAYERS, best_pipelines
from ohae.pipeline import layout

ROWS = 50


def benchmark() -> Result:
    model = ohae.load(made(layout.PACKAGED))
    peers = {name: _singly(peer.classify) for name, peer in best_pipelines(PACKAGED_PEER_LAYERS).items()}
    result = against_quickest(model, _singly(model.predict), peers, ROWS)
    return result | {"one_text_ms": 1000 / result["ours"]}


def _singly(score: Callable[[str], object]) -> Score:
    return lambda texts: [score(text) for text in texts]
