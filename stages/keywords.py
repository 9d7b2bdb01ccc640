"""Compute the PMI keywords, compare them with the thesis's, and fix the lists for later stages."""

from pathlib import Path

from common import params, run, save_metrics
from ohae.corpora.records import read_records
from ohae.report.tsv import write_tsv
from ohae.sampling.keyword_lists import THESIS_PMI, KeywordLists, KeywordSettings, computed_keywords, thesis_overlap
from ohae.sampling.pmi import rank_by_pmi
from ohae.text.normalise import normalise


def main() -> None:
    settings = params("keywords", KeywordSettings)
    ranking = rank_by_pmi(read_records(Path("data/comments/train.jsonl")), settings.pmi.smoothing)
    computed = computed_keywords(ranking, settings.pmi)
    lists = {"identity": list(settings.identity), "pmi": computed if settings.pmi.use == "computed" else THESIS_PMI}
    for record in read_records(Path("data/corpus/keywords.jsonl")):
        lists.setdefault(record.source, []).append(record.text)
    lists = {name: [normalise(keyword) for keyword in keywords] for name, keywords in lists.items()}
    KeywordLists(lists=lists, exceptions=settings.exceptions).save(Path("data/keywords.json"))

    overlap = thesis_overlap(ranking, settings.pmi)
    save_metrics("metrics/data/keywords.json", {"thesis_overlap": overlap, "computed": " ".join(computed)})
    top_ten = (
        {"class": name, "token": word, "pmi": pmi} for name, words in ranking.items() for word, pmi in words[:10]
    )
    write_tsv(Path("metrics/data/pmi.tsv"), top_ten)


if __name__ == "__main__":
    run(main)
