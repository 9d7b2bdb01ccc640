"""Sentence splitting of 1,000 petitions, against 100. The stage streams, so more documents add only their ids."""

import tempfile
from pathlib import Path
from shutil import copytree

from benchmarks.harness import Result
from benchmarks.scaling import Cost, cost_of_stage, tenfold


def benchmark() -> Result:
    return tenfold(_split, 1_000, "documents")


def _split(documents: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        copytree("data/corpus", Path(folder, "data/corpus"))
        params = {"domains": {"petition": {"max_documents": documents}}}
        return cost_of_stage(Path(folder), params, "sentences.py", "petition")
