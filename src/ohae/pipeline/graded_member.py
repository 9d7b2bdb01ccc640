"""A member that starts from what the packaged kind of model learns from the graded labels."""

from pathlib import Path

import numpy as np

from ohae.corpora.records import read_records
from ohae.corpora.splits.domains import Seen
from ohae.corpora.tasks import CLASSES, class_indices
from ohae.errors import OhaeError
from ohae.files import write_json
from ohae.models.adapted import AdaptedScorer, score_features
from ohae.models.card import write_card
from ohae.pipeline import layout
from ohae.pipeline.cards import provenance
from ohae.pipeline.packaging import fit_packaged, packaged_rows
from ohae.pipeline.release_settings import GradedMemberSettings
from ohae.training.ngram import fit_beside
from ohae.training.validation import validation_scores

_METHOD = (
    "Logistic regression on TF-IDF of jamo n-grams and on the scores of a model of the packaged kind, which learnt "
    "from model-graded labels of other texts."
)


def fit_graded_member(settings: GradedMemberSettings, domains: list[str], folder: Path) -> None:
    """The start sees no comment of the main corpus. It would score those too well, and be trusted too much."""
    comments = read_records(layout.comments("train"))
    main = Seen(comments)
    rows = [row for row in packaged_rows(settings.start, domains, {r.source for r in comments}) if row not in main]
    if not rows:
        raise OhaeError(f"{layout.PARAMS}: members.graded: its start has no labelled text outside the main corpus")
    start = fit_packaged(rows, settings.start)

    train, valid = (read_records(layout.task_comments(split)) for split in ("train", "valid"))
    scores = score_features(start.margins([record.text for record in train]))
    ngrams, weights = fit_beside(train, CLASSES, settings.ngrams, scores, settings.score_scale)
    for task in CLASSES:
        offsets = -settings.balance * np.log(np.bincount(class_indices(train, task)) / len(train))
        weights[task] = np.vstack([weights[task], offsets])
    model, data = AdaptedScorer(start, ngrams, weights), provenance([*train, *rows])
    model.save(folder)
    write_card(folder, _METHOD, data, validation_scores(model.logits([r.text for r in valid]), valid, model.heads))
    write_json(layout.member_credits(folder), data.credits)
