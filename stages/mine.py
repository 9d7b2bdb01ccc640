"""Find the sentences in the domains' pools that the n-gram model flags for their keywords alone."""

from collections import Counter
from functools import partial
from itertools import chain

from ohae.bulk import batched, map_batches
from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import stream_records, write_records
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run, save_metrics
from ohae.training.mining import hard_negatives

_SENTENCES_PER_BATCH = 2000


def main() -> None:
    matcher = KeywordLists.load(layout.KEYWORDS).matcher()
    work = partial(hard_negatives, layout.NGRAM, matcher, params.MINE.read())
    domains = params.DOMAINS.names()
    pool = (r.tagged(domain=d) for d in domains for r in stream_records(layout.domain("pool", d)))
    write_records(layout.MINED, chain.from_iterable(map_batches(work, batched(pool, _SENTENCES_PER_BATCH))))
    counts = Counter(record.tags["domain"] for record in stream_records(layout.MINED))
    save_metrics(layout.data_metrics("mined.json"), {domain: counts[domain] for domain in domains})


if __name__ == "__main__":
    run(main)
