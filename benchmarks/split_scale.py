"""The split stage on ten times the project's sentences, against the sentences as they are."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import Result
from benchmarks.project import params
from benchmarks.scaling import Cost, cost_of_stage, tenfold
from ohae.corpora.records import stream_records, write_records


def benchmark() -> Result:
    paths = [Path(f"data/sentences/{domain}.jsonl") for domain in params()["domains"]]
    sentences = sum(1 for path in paths for _ in stream_records(path))

    def split(amount: int) -> Cost:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree("data/corpus", Path(folder, "data/corpus"))
            for path in paths:
                # Numbered, or the copies would be dropped as duplicates and cost no memory.
                copies = (
                    replace(record, document=f"{record.document}-{copy}", text=f"{copy} {record.text}")
                    for copy in range(amount // sentences)
                    for record in stream_records(path)
                )
                write_records(folder / path, copies)
            return cost_of_stage(Path(folder), params(), "split.py")

    return tenfold(split, 10 * sentences, "sentences")
