"""Split the further labelled corpora, and keep every held-out text out of their training rows."""

import logging

from ohae.corpora.records import stream_records, write_records
from ohae.corpora.splits.supplementary import split_supplementary
from ohae.corpora.uses import CHALLENGE, LABELLED, SENTIMENT, SUPPLEMENTARY
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run, save_metrics


def main() -> None:
    settings = params.SPLIT.read()
    records = (record for use in (SUPPLEMENTARY, SENTIMENT) for record in stream_records(layout.corpus(use)))
    elsewhere = (record for use in (LABELLED, CHALLENGE) for record in stream_records(layout.corpus(use)))
    found = split_supplementary(records, elsewhere, settings.supplementary, settings.seed)
    for part, rows in found.parts.items():
        write_records(layout.supplementary(part), rows)
    for name, counts in found.counts.items():
        logging.getLogger("ohae").info("%s: %s", name, ", ".join(f"{n} {what}" for what, n in counts.items()))
    save_metrics(layout.data_metrics("supplementary.json"), found.counts)


if __name__ == "__main__":
    run(main)
