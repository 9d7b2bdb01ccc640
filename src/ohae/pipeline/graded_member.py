"""A member that starts from what the packaged kind of model learns from the graded labels."""

from pathlib import Path

from ohae.corpora.records import read_records
from ohae.corpora.splits.domains import Seen
from ohae.errors import OhaeError
from ohae.files import write_json
from ohae.models.card import write_card
from ohae.pipeline import layout
from ohae.pipeline.cards import provenance
from ohae.pipeline.packaging import fit_packaged, packaged_rows
from ohae.pipeline.release_settings import GradedMemberSettings
from ohae.training.adapted import fit_adapted
from ohae.training.validation import validation_scores

_METHOD = (
    "Logistic regression on TF-IDF of jamo n-grams, and on what was learnt from model-graded labels of other texts."
)


def fit_graded_member(settings: GradedMemberSettings, domains: list[str], folder: Path) -> None:
    comments = read_records(layout.comments("train"))
    main = Seen(comments)
    rows = [row for row in packaged_rows(settings.start, domains, {r.source for r in comments}) if row not in main]
    if not rows:
        raise OhaeError(f"{layout.PARAMS}: members.graded: its start has no labelled text outside the main corpus")
    graded = [row for row in rows if row.source in settings.grades_from and "grade" in row.tags]
    train, valid = (read_records(layout.task_comments(split)) for split in ("train", "valid"))
    model = fit_adapted(fit_packaged(rows, settings.start), graded, train, settings.head)
    model.save(folder)
    data = provenance([*train, *rows])
    write_card(folder, _METHOD, data, validation_scores(model.logits([r.text for r in valid]), valid, model.heads))
    write_json(layout.member_credits(folder), data.credits)
