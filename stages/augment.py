"""Mine the domains' pools, choose each augmentation set's harmless keyword sentences, and report any shortfall."""

import logging
from collections import Counter
from functools import partial
from itertools import chain

from ohae.bulk import batched, map_batches
from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import read_records, stream_records, write_records
from ohae.corpora.sets.augmentation import choose_sentences, hate_excess, review_pool
from ohae.corpora.uses import AUGMENTATION
from ohae.pipeline import layout, params
from ohae.pipeline.recipes import labelled_elsewhere
from ohae.pipeline.stage import run, save_metrics
from ohae.text.keywords import KeywordMatcher
from ohae.training.mining import hard_negatives

_SENTENCES_PER_BATCH = 2000


def mine(matcher: KeywordMatcher) -> None:
    """Find the sentences that the n-gram model flags for their keywords alone."""
    work = partial(hard_negatives, layout.NGRAM, matcher, params.MINE.read())
    domains = params.DOMAINS.names()
    pool = (r.tagged(domain=d) for d in domains for r in stream_records(layout.domain("pool", d)))
    write_records(layout.MINED, chain.from_iterable(map_batches(work, batched(pool, _SENTENCES_PER_BATCH))))
    counts = Counter(record.tags["domain"] for record in stream_records(layout.MINED))
    save_metrics(layout.data_metrics("mined.json"), {domain: counts[domain] for domain in domains})


def main() -> None:
    settings = params.AUGMENT.read()
    matcher = KeywordLists.load(layout.KEYWORDS).matcher()
    mine(matcher)
    comments, labelled = read_records(layout.comments("train")), labelled_elsewhere()
    offered = read_records(layout.corpus(AUGMENTATION)) + read_records(layout.MINED)
    offered += review_pool(stream_records(layout.traffic("train")), settings)
    candidates = [record for record in offered if record not in labelled]
    excess = hate_excess(comments, matcher)
    layout.AUGMENTATION.mkdir(exist_ok=True)
    metrics = {}
    for name, amount in settings.pools.items():
        its_own = (record for record in candidates if record.tags.get("pool", record.source) == name)
        chosen = choose_sentences(its_own, excess, matcher, amount, settings.seed)
        write_records(layout.augmentation(name), chosen)
        leaning = +hate_excess(comments + chosen, matcher)
        metrics[name] = {
            "added": len(chosen),
            "shortfall": amount - len(chosen),
            "still_lean_to_hate": " ".join(leaning),
        }
        if len(chosen) < amount:
            logging.getLogger("ohae").warning("%s has only %d of %d keyword sentences.", name, len(chosen), amount)
    save_metrics(layout.data_metrics("augment.json"), metrics)


if __name__ == "__main__":
    run(main)
