"""Give the labelled comments their binary label, and split them."""

from pathlib import Path

from common import note, params, run, save_metrics
from ohae.corpora.records import read_records, write_records
from ohae.files import read_json, write_json
from ohae.models.card import Provenance
from ohae.report.data_plots import plot_class_counts
from ohae.sampling.comments import CommentSettings, has_every_task, split_comments


def main() -> None:
    comments = split_comments(read_records(Path("data/corpus/labelled.jsonl")), params("prepare", CommentSettings))
    for split, records in comments.splits.items():
        write_records(Path(f"data/comments/{split}.jsonl"), records)
        write_records(Path(f"data/comments/tasks/{split}.jsonl"), filter(has_every_task, records))
    provenance = Provenance(hate_means=comments.hate_means, credits={}, note=note())
    provenance = provenance.crediting(comments.splits["train"], read_json(Path("data/corpus/credits.json")))
    write_json(Path("data/comments/provenance.json"), provenance.model_dump())
    save_metrics("metrics/data/comments.json", comments.class_counts() | {"duplicates": comments.duplicates})
    plot_class_counts(Path("metrics/data/class_counts.png"), comments.class_counts(), note())


if __name__ == "__main__":
    run(main)
