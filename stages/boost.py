"""Fit XGBoost on a member's hidden state, and write its logits. This stage imports no torch."""

import numpy as np

from ohae.corpora.records import read_records
from ohae.corpora.tasks import class_indices
from ohae.models.boosted import fit_trees, save_boosted, tree_logits
from ohae.models.card import write_card
from ohae.models.encoder.tokens import worst_windows
from ohae.models.saved import read_manifest
from ohae.models.scores import Scores
from ohae.pipeline import layout, params
from ohae.pipeline.cards import provenance
from ohae.pipeline.stage import run
from ohae.training.validation import validation_scores


def main(name: str) -> None:
    settings = params.BOOSTED_MEMBERS.entry(name)
    encoder, folder = layout.MEMBERS / settings.member, layout.MEMBERS / name
    heads, train = read_manifest(encoder).heads, read_records(layout.task_comments("train"))
    with np.load(layout.features(name, "train")) as stored:
        first_windows = stored["windows"][np.cumsum(stored["counts"]) - stored["counts"]]
    trees = {
        task: fit_trees(first_windows, class_indices(train, task), len(classes), settings)
        for task, classes in heads.items()
    }
    save_boosted(folder, encoder, trees)
    for split in ("valid", "dev", "test"):
        records = read_records(layout.task_comments(split))
        with np.load(layout.features(name, split)) as stored:
            logits = {
                task: worst_windows(tree_logits(booster, stored["windows"]), stored["counts"])
                if records
                else np.empty((0, len(heads[task])))
                for task, booster in trees.items()
            }
        scores = Scores(tuple(record.id for record in records), logits, tasks=heads)
        scores.save(layout.MEMBER_LOGITS / name / f"{split}.json")
        if split == "valid":
            method = f"XGBoost on the last hidden state of the member `{settings.member}`."
            write_card(folder, method, provenance(), validation_scores(logits, records, heads))


if __name__ == "__main__":
    run(main)
