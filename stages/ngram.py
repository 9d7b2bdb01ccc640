"""Fit an n-gram model: the one that stands beside the variants or, given a name, an ensemble member."""

from ohae.corpora.records import read_records
from ohae.corpora.tasks import CLASSES
from ohae.models.card import write_card
from ohae.outputs import HATE
from ohae.pipeline import layout, params
from ohae.pipeline.cards import provenance
from ohae.pipeline.scoring import write_member_logits
from ohae.pipeline.stage import run
from ohae.training.ngram import fit_ngram
from ohae.training.validation import validation_scores


def main(member: str | None = None) -> None:
    settings = params.NGRAM_MEMBERS.entry(member) if member else params.NGRAM.read()
    comments, folder = (layout.task_comments, layout.MEMBERS / member) if member else (layout.comments, layout.NGRAM)
    model = fit_ngram(read_records(comments("train")), CLASSES if member else [HATE], settings)
    model.save(folder)
    valid = read_records(comments("valid"))
    scores = validation_scores(model.logits([record.text for record in valid]), valid, model.heads)
    write_card(folder, "Logistic regression on TF-IDF of jamo n-grams.", provenance(), scores)
    if member:
        write_member_logits(folder, layout.MEMBER_LOGITS / member)


if __name__ == "__main__":
    run(main)
