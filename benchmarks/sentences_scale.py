"""Sentence splitting of 200 petitions, and of 20. The stage streams, so more documents add only their ids."""

import tempfile
from itertools import islice
from pathlib import Path

from benchmarks.harness import Result
from benchmarks.project import made
from benchmarks.scaling import Cost, cost_of_stage, tenfold
from ohae.corpora.records import stream_records, write_records
from ohae.pipeline import layout

DOCUMENTS = 200


def benchmark() -> Result:
    return tenfold(_split, DOCUMENTS, "documents")


def _split(documents: int) -> Cost:
    corpus = made(layout.corpus("petition"))
    with tempfile.TemporaryDirectory() as folder:
        write_records(folder / corpus, islice(stream_records(corpus), documents))
        params = {"domains": {"petition": {"max_documents": None}}}
        return cost_of_stage(Path(folder), params, "sentences.py", "petition")
