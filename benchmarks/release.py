"""The release's speed against Transformers' pipeline at its encoder's depth, its latency, and its size."""

from functools import partial
from statistics import median

from ohae.pipeline.release_scores import ENCODER

import ohae
from benchmarks.harness import Result, seconds
from benchmarks.project import comments, made, megabytes
from benchmarks.scoring import SCORED_ALONE, against_pipeline
from ohae.files import read_json
from ohae.pipeline import layout


def benchmark() -> Result:
    folder = made(layout.RELEASE)
    encoder = folder / "members" / ENCODER if (folder / "members").is_dir() else folder
    model = ohae.load(folder)
    result = against_pipeline(model, read_json(encoder / "config.json")["num_hidden_layers"])
    latency = median(seconds(partial(model.predict, [record.text])) for record in comments("valid")[-SCORED_ALONE:])
    return result | {"one_text_ms": 1000 * latency, "size_mb": megabytes(folder)}
