"""Draw the valid and test sets of harmless keyword sentences: one for each domain, and one on the unseen keywords."""

import logging

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import stream_records, write_records
from ohae.corpora.review.verdicts import read_verdicts
from ohae.corpora.sets.harmless import UNSEEN_KEYWORDS, draw_set, draw_unseen_set
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run, save_metrics

log = logging.getLogger("ohae")


def main() -> None:
    settings, keywords = params.HARMLESS_SETS.read(), KeywordLists.load(layout.KEYWORDS)
    verdicts = read_verdicts(layout.VERDICTS)
    counts = {}
    for part in ("valid", "test"):
        paths = {domain: layout.domain(part, domain) for domain in params.DOMAINS.names()}
        sets = {d: draw_set(d, stream_records(p), keywords.matcher(), verdicts, settings) for d, p in paths.items()}
        if keywords.unseen:
            sentences = (record.tagged(domain=d) for d, path in paths.items() for record in stream_records(path))
            sets[UNSEEN_KEYWORDS] = draw_unseen_set(sentences, keywords, verdicts, settings)
        counts[part] = {name: drawn.counts() for name, drawn in sets.items()}
        for name, drawn in sets.items():
            write_records(layout.harmless_set(part, name), drawn.records)
            if not drawn.records:
                log.warning("%s has no %s sentence with a keyword, and is left out of those results.", name, part)
            elif unreviewed := counts[part][name]["unreviewed"]:
                log.warning("%s has %d unreviewed %s sentences: see `ohae review`.", name, unreviewed, part)
    save_metrics(layout.data_metrics("sets.json"), counts)


if __name__ == "__main__":
    run(main)
