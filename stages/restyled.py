"""Reword the hateful comments of valid and dev in the styles of harmless text."""

from pathlib import Path

from common import params, run
from ohae.corpora.records import read_records, stream_records, write_records
from ohae.sampling.keyword_lists import KeywordLists
from ohae.sampling.restyled import RestyledSettings, restyled_positives


def main() -> None:
    settings, domains = params("restyled", RestyledSettings), params("domains", dict[str, object])
    matcher = KeywordLists.load(Path("data/keywords.json")).matcher()
    for split, part in (("valid", "valid"), ("dev", "test")):
        comments = read_records(Path(f"data/comments/{split}.jsonl"))
        sentences = (r for domain in domains for r in stream_records(Path(f"data/domains/{part}/{domain}.jsonl")))
        write_records(
            Path(f"data/sets/restyled/{split}.jsonl"), restyled_positives(comments, sentences, matcher, settings)
        )


if __name__ == "__main__":
    run(main)
