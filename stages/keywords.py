"""Compute the PMI keywords, compare them with the thesis's, and fix the lists for later stages."""

from ohae.corpora.keywords import THESIS_PMI, KeywordLists, computed_keywords, rank_by_pmi, thesis_overlap
from ohae.corpora.records import read_records
from ohae.corpora.uses import KEYWORDS
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run, save_metrics
from ohae.tables.printed import write_tsv


def main() -> None:
    settings = params.KEYWORDS.read()
    ranking = rank_by_pmi(read_records(layout.comments("train")), settings.pmi.smoothing)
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
