"""Find the sentences in the domains' pools that the n-gram model flags for their keywords alone."""

from collections import Counter
from functools import partial
from itertools import chain
from pathlib import Path

from common import params, run, save_metrics
from ohae.bulk import batched, map_batches
from ohae.corpora.records import stream_records, write_records
from ohae.sampling.keyword_lists import KeywordLists
from ohae.training.mining import MiningSettings, hard_negatives

_SENTENCES_PER_BATCH = 2000
MINED = Path("data/mined.jsonl")


def main() -> None:
    matcher = KeywordLists.load(Path("data/keywords.json")).matcher()
    work = partial(hard_negatives, Path("data/models/ngram"), matcher, params("mine", MiningSettings))
    domains = list(params("domains", dict[str, object]))
    pool = (r.tagged(domain=d) for d in domains for r in stream_records(Path(f"data/domains/pool/{d}.jsonl")))
    write_records(MINED, chain.from_iterable(map_batches(work, batched(pool, _SENTENCES_PER_BATCH))))
    counts = Counter(record.tags["domain"] for record in stream_records(MINED))
    save_metrics("metrics/data/mined.json", {domain: counts[domain] for domain in domains})


if __name__ == "__main__":
    run(main)
