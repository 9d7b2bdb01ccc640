"""Fit XGBoost on a member's hidden state. This stage imports no torch."""

import numpy as np

from ohae.corpora.records import read_records
from ohae.corpora.tasks import class_indices
from ohae.models.boosted import fit_trees, save_boosted, tree_logits
from ohae.models.card import write_card
from ohae.models.saved import read_manifest
from ohae.pipeline import layout, params
from ohae.pipeline.cards import provenance
from ohae.pipeline.stage import run
from ohae.training.validation import validation_scores


def main(name: str) -> None:
    settings = params.BOOSTED_MEMBERS.entry(name)
    encoder, folder = layout.MEMBERS / settings.member, layout.MEMBERS / name
    train, valid = (read_records(layout.task_comments(split)) for split in ("train", "valid"))
    features = {split: np.load(layout.features(name, split)) for split in ("train", "valid")}
    heads = read_manifest(encoder).heads
    trees = {
        task: fit_trees(features["train"], class_indices(train, task), len(classes), settings)
        for task, classes in heads.items()
    }
    save_boosted(folder, encoder, trees)
    scores = validation_scores(
        {task: tree_logits(booster, features["valid"]) for task, booster in trees.items()}, valid, heads
    )
    write_card(folder, f"XGBoost on the last hidden state of the member `{settings.member}`.", provenance(), scores)


if __name__ == "__main__":
    run(main)
