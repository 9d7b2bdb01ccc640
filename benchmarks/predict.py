"""The baseline's scoring against Transformers' pipeline. `drift` is the most that a score moves with its batch."""

import ohae
from benchmarks.harness import Result
from benchmarks.project import made
from benchmarks.scoring import against_pipeline


def benchmark() -> Result:
    return against_pipeline(ohae.load(made("models/baseline/0")))
