"""Fit an n-gram model: the one that stands beside the variants or, given a name, an ensemble member."""

from pathlib import Path
from typing import get_args

from common import params, run
from ohae.corpora.records import read_records
from ohae.corpora.tasks import BINARY, BeepTask
from ohae.files import read_json
from ohae.models.card import Provenance, write_card
from ohae.models.ngram import NgramClassifier
from ohae.models.settings import NgramSettings
from ohae.training.validation import validation_scores


def main(member: str | None = None) -> None:
    settings = params(f"members.ngrams.{member}" if member else "ngram", NgramSettings)
    comments = Path("data/comments/tasks" if member else "data/comments")
    folder = Path(f"data/models/members/{member}" if member else "data/models/ngram")
    model = NgramClassifier.fit(
        read_records(comments / "train.jsonl"), get_args(BeepTask) if member else [BINARY], settings
    )
    model.save(folder)
    valid = read_records(comments / "valid.jsonl")
    scores = validation_scores(model.logits([record.text for record in valid]), valid)
    provenance = Provenance(**read_json(Path("data/comments/provenance.json")))
    write_card(folder, "Logistic regression on TF-IDF of jamo n-grams.", provenance, scores)


if __name__ == "__main__":
    run(main)
