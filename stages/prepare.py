"""Split the labelled corpora, keeping every held-out text out of training, and fix the keyword lists."""

import logging
from collections import Counter

from ohae.corpora.keywords import THESIS_PMI, KeywordLists, computed_keywords, rank_by_pmi, thesis_overlap
from ohae.corpora.records import Record, read_records, stream_records, write_records
from ohae.corpora.splits.comments import has_every_task, split_comments
from ohae.corpora.splits.supplementary import split_supplementary
from ohae.corpora.uses import CHALLENGE, KEYWORDS, LABELLED, SENTIMENT, SUPPLEMENTARY, TRAFFIC
from ohae.files import read_json, write_json
from ohae.models.card import Provenance
from ohae.papers.thesis.data_plots import plot_class_counts
from ohae.pipeline import layout, params
from ohae.pipeline.stage import note, run, save_metrics
from ohae.tables.printed import write_tsv

log = logging.getLogger("ohae")


def main() -> None:
    split_further_corpora()
    fix_keywords(split_main_corpus())


def split_further_corpora() -> None:
    settings = params.SPLIT.read()
    counts: dict[str, Counter[str]] = {}
    labelled = (r for use in (SUPPLEMENTARY, SENTIMENT) for r in stream_records(layout.corpus(use)) if r.labels)
    elsewhere = [record for use in (LABELLED, CHALLENGE) for record in stream_records(layout.corpus(use))]
    for records, path in ((labelled, layout.supplementary), (stream_records(layout.corpus(TRAFFIC)), layout.traffic)):
        found = split_supplementary(records, elsewhere, settings.supplementary, settings.seed)
        for part, rows in found.parts.items():
            write_records(path(part), rows)
        counts |= found.counts
    for name, its in counts.items():
        log.info("%s: %s", name, ", ".join(f"{n} {what}" for what, n in its.items()))
    save_metrics(layout.data_metrics("supplementary.json"), counts)


def split_main_corpus() -> list[Record]:
    """Returns its training rows."""
    reported = (r for path in (layout.supplementary("test"), layout.corpus(CHALLENGE)) for r in stream_records(path))
    comments = split_comments(read_records(layout.corpus(LABELLED)), params.PREPARE.read(), reported)
    log.info("Training loses %d held-out texts.", comments.duplicates["held_out_elsewhere"])
    for split, records in comments.splits.items():
        write_records(layout.comments(split), records)
        write_records(layout.task_comments(split), filter(has_every_task, records))
    provenance = Provenance(hate_means=comments.hate_means, credits={}, note=note())
    provenance = provenance.crediting((row.source for row in comments.splits["train"]), read_json(layout.CREDITS))
    write_json(layout.PROVENANCE, provenance.model_dump())
    save_metrics(layout.data_metrics("comments.json"), comments.class_counts() | {"duplicates": comments.duplicates})
    plot_class_counts(layout.data_metrics("class_counts.png"), comments.class_counts(), note())
    return comments.splits["train"]


def fix_keywords(train: list[Record]) -> None:
    """Compute the PMI keywords, and compare them with the thesis's."""
    settings = params.KEYWORDS.read()
    ranking = rank_by_pmi(train, settings.pmi.smoothing)
    computed = computed_keywords(ranking, settings.pmi)
    pmi = computed if settings.pmi.use == "computed" else THESIS_PMI
    KeywordLists.of(settings, pmi, read_records(layout.corpus(KEYWORDS))).save(layout.KEYWORDS)

    overlap = thesis_overlap(ranking, settings.pmi)
    save_metrics(layout.data_metrics("keywords.json"), {"thesis_overlap": overlap, "computed": " ".join(computed)})
    top_ten = (
        {"class": name, "token": word, "pmi": pmi} for name, words in ranking.items() for word, pmi in words[:10]
    )
    write_tsv(layout.data_metrics("pmi.tsv"), top_ten)


if __name__ == "__main__":
    run(main)
