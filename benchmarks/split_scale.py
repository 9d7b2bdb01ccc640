"""The split stage on 200,000 sentences, and on 20,000. It remembers what it has seen, so its memory does grow."""

import tempfile
from itertools import chain, islice
from pathlib import Path

from benchmarks.harness import Result
from benchmarks.project import made
from benchmarks.scaling import Cost, cost_of_stage, tenfold
from ohae.corpora.records import stream_records, write_records
from ohae.corpora.splits.domains import TRAINING_USES
from ohae.corpora.uses import CHALLENGE
from ohae.pipeline import layout, params
from ohae.pipeline.params_file import read_yaml

SENTENCES = 200_000


def benchmark() -> Result:
    paths = [made(layout.sentences(domain)) for domain in params.DOMAINS.names()]
    sentences = list(islice(chain.from_iterable(map(stream_records, paths)), SENTENCES))
    one_domain = read_yaml(layout.PARAMS) | {"domains": {"all": {}}}

    def split(amount: int) -> Cost:
        with tempfile.TemporaryDirectory() as folder:
            # The corpora that the sentences are compared with grow in step.
            for corpus in map(layout.corpus, (*TRAINING_USES, CHALLENGE)):
                write_records(folder / corpus, islice(stream_records(made(corpus)), amount // 20))
            write_records(folder / layout.sentences("all"), sentences[:amount])
            return cost_of_stage(Path(folder), one_domain, "split.py")

    return tenfold(split, len(sentences), "sentences")
