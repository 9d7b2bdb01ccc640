"""Collect every text that may train, join the model-made labels to them, and compare those with people's."""

from collections import Counter
from itertools import chain

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.labels import with_grades
from ohae.corpora.labels.agreement import agreement
from ohae.corpora.records import stream_records, write_records
from ohae.corpora.splits.domains import Seen
from ohae.corpora.uses import AUGMENTATION, CHALLENGE, UNLABELLED
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run, save_metrics


def main() -> None:
    domains, keywords = params.DOMAINS.names(), KeywordLists.load(layout.KEYWORDS)
    held_out = [*map(layout.comments, ("valid", "dev", "test")), layout.corpus(CHALLENGE)]
    for part in ("valid", "test"):
        held_out += [layout.supplementary(part), layout.traffic(part), *(layout.domain(part, d) for d in domains)]
    seen = Seen(chain.from_iterable(map(stream_records, held_out)))

    labelled = with_grades(chain(*map(stream_records, (layout.comments("train"), layout.supplementary("train")))))
    posts = map(stream_records, (layout.traffic("train"), layout.corpus(UNLABELLED), layout.corpus(AUGMENTATION)))
    pools = (record.tagged(domain=d) for d in domains for record in stream_records(layout.domain("pool", d)))
    # The unseen keywords measure what happens to terms that no added sentence teaches to be harmless.
    further = with_grades(chain(*posts, (record for record in pools if not keywords.names_unseen(record.text))))
    # A comment that no one has read is too often abusive to be presumed harmless.
    unread = set(params.SOURCES.read().used_for(UNLABELLED))
    further = [record for record in further if record.labels or record.source not in unread]

    # Of two rows with one text, the first is kept, and so people's label.
    rows = list({r.text: r for r in reversed([*labelled, *further]) if r not in seen}.values())[::-1]
    write_records(layout.GRADED, rows)
    counts = {"rows": Counter(r.source for r in rows), "graded": Counter(r.source for r in rows if "grade" in r.tags)}
    save_metrics(layout.data_metrics("labels.json"), {"agreement": agreement(labelled), **counts})


if __name__ == "__main__":
    run(main)
