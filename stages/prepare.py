"""Give the main corpus's comments their labels, and split them."""

import logging

from ohae.corpora.records import read_records, stream_records, write_records
from ohae.corpora.splits.comments import has_every_task, split_comments
from ohae.corpora.uses import CHALLENGE, LABELLED
from ohae.files import read_json, write_json
from ohae.models.card import Provenance
from ohae.papers.thesis.data_plots import plot_class_counts
from ohae.pipeline import layout, params
from ohae.pipeline.stage import note, run, save_metrics


def main() -> None:
    reported = (r for path in (layout.supplementary("test"), layout.corpus(CHALLENGE)) for r in stream_records(path))
    comments = split_comments(read_records(layout.corpus(LABELLED)), params.PREPARE.read(), reported)
    logging.getLogger("ohae").info("Training loses %d held-out texts.", comments.duplicates["held_out_elsewhere"])
    for split, records in comments.splits.items():
        write_records(layout.comments(split), records)
        write_records(layout.task_comments(split), filter(has_every_task, records))
    provenance = Provenance(hate_means=comments.hate_means, credits={}, note=note())
    provenance = provenance.crediting((row.source for row in comments.splits["train"]), read_json(layout.CREDITS))
    write_json(layout.PROVENANCE, provenance.model_dump())
    save_metrics(layout.data_metrics("comments.json"), comments.class_counts() | {"duplicates": comments.duplicates})
    plot_class_counts(layout.data_metrics("class_counts.png"), comments.class_counts(), note())


if __name__ == "__main__":
    run(main)
