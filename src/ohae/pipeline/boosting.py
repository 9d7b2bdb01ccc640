"""A member that is XGBoost on another's hidden state. It imports no torch, whose OpenMP can clash with XGBoost's."""

from pathlib import Path

import numpy as np

from ohae.corpora.records import read_records
from ohae.corpora.tasks import class_indices
from ohae.models.boosted import fit_trees, save_boosted, tree_logits
from ohae.models.card import write_card
from ohae.models.encoder.tokens import worst_windows
from ohae.models.saved import read_manifest
from ohae.models.scores import Scores
from ohae.models.settings import BoostSettings
from ohae.pipeline import layout
from ohae.pipeline.cards import provenance
from ohae.training.validation import validation_scores


def fit_boosted(settings: BoostSettings, encoder: Path, features: Path, folder: Path, logits: Path) -> None:
    """Save the model in `folder`, and write its logits. `features` holds what `write_features` gave for `encoder`."""
    heads, train = read_manifest(encoder).heads, read_records(layout.task_comments("train"))
    with np.load(features / "train.npz") as stored:
        first_windows = stored["windows"][np.cumsum(stored["counts"]) - stored["counts"]]
    trees = {
        task: fit_trees(first_windows, class_indices(train, task), len(classes), settings)
        for task, classes in heads.items()
    }
    save_boosted(folder, encoder, trees)
    for split in ("valid", "dev", "test"):
        records = read_records(layout.task_comments(split))
        with np.load(features / f"{split}.npz") as stored:
            by_task = {
                task: worst_windows(tree_logits(booster, stored["windows"]), stored["counts"])
                if records
                else np.empty((0, len(heads[task])))
                for task, booster in trees.items()
            }
        Scores(tuple(record.id for record in records), by_task, tasks=heads).save(logits / f"{split}.json")
        if split == "valid":
            method = f"XGBoost on the last hidden state of the member `{settings.member}`."
            write_card(folder, method, provenance(), validation_scores(by_task, records, heads))
