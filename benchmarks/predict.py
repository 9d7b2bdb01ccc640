"""The baseline's scoring against Transformers' pipeline."""

import ohae
from benchmarks.harness import Result
from benchmarks.project import baseline
from benchmarks.scoring import against_pipeline
from benchmarks.stock import encoder_settings


def benchmark() -> Result:
    return against_pipeline(ohae.load(baseline()), encoder_settings().layers)
