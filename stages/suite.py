"""Collect every set of one side, valid or test, on which the two-class models are scored."""

from ohae.corpora.records import write_records
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run
from ohae.pipeline.suite_building import suite_sets


def main(part: str) -> None:
    for name, records in suite_sets(part, params.DOMAINS.names(), params.RESTYLED.read()).items():
        write_records(layout.suite(part) / f"{name}.jsonl", records)


if __name__ == "__main__":
    run(main)
