"""The release's speed against Transformers' pipeline at its encoder's depth, its latency, and its size."""

from functools import partial
from statistics import median

import ohae
from benchmarks.harness import Result, seconds
from benchmarks.project import comments, made
from benchmarks.scoring import against_pipeline
from ohae.files import read_json


def benchmark() -> Result:
    folder = made("models/release")
    model, layers = ohae.load(folder), read_json(next(folder.rglob("config.json")))["num_hidden_layers"]
    result = against_pipeline(model, layers)
    latency = median(seconds(partial(model.predict, [record.text])) for record in comments("valid")[:100])
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    return result | {"one_text_ms": 1000 * latency, "size_mb": size / 10**6}
