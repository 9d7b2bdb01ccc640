"""Draw each domain's valid and test set of harmless keyword sentences."""

import logging
from pathlib import Path

from common import params, run, save_metrics
from ohae.corpora.records import stream_records, write_records
from ohae.sampling.harmless_sets import SetSettings, draw_set
from ohae.sampling.keyword_lists import KeywordLists
from ohae.sampling.verdicts import read_verdicts

log = logging.getLogger("ohae")


def main() -> None:
    settings = params("sample", SetSettings)
    matcher = KeywordLists.load(Path("data/keywords.json")).matcher()
    verdicts = read_verdicts(Path("data/verdicts.tsv"))
    counts: dict[str, dict[str, object]] = {"valid": {}, "test": {}}
    for part in counts:
        for domain in params("domains", dict[str, object]):
            drawn = draw_set(
                domain, stream_records(Path(f"data/domains/{part}/{domain}.jsonl")), matcher, verdicts, settings
            )
            write_records(Path(f"data/sets/{part}/{domain}.jsonl"), drawn.records)
            counts[part][domain] = drawn.counts()
            if not drawn.records:
                log.warning("%s has no %s sentence with a keyword, and is left out of those results.", domain, part)
            elif unreviewed := drawn.counts()["unreviewed"]:
                log.warning("%s has %d unreviewed %s sentences: see `ohae review`.", domain, unreviewed, part)
    save_metrics("metrics/data/sets.json", counts)


if __name__ == "__main__":
    run(main)
