"""Fit XGBoost on a member's hidden state. This stage imports no torch."""

from pathlib import Path

import numpy as np

from common import params, run
from ohae.corpora.records import read_records
from ohae.corpora.tasks import class_indices
from ohae.files import read_json
from ohae.models.card import Provenance, write_card
from ohae.models.saved import read_manifest
from ohae.models.settings import BoostSettings
from ohae.models.trees import fit_trees, save_boosted, tree_logits
from ohae.training.validation import validation_scores


def main(name: str) -> None:
    settings = params(f"members.boosted.{name}", BoostSettings)
    encoder, folder = Path("data/models/members", settings.member), Path("data/models/members", name)
    train, valid = (read_records(Path(f"data/comments/tasks/{split}.jsonl")) for split in ("train", "valid"))
    features = {split: np.load(f"data/features/{name}/{split}.npy") for split in ("train", "valid")}
    trees = {
        task: fit_trees(features["train"], class_indices(train, task), len(classes), settings)
        for task, classes in read_manifest(encoder)["tasks"].items()
    }
    save_boosted(folder, encoder, trees)
    scores = validation_scores(
        {task: tree_logits(booster, features["valid"]) for task, booster in trees.items()}, valid
    )
    provenance = Provenance(**read_json(Path("data/comments/provenance.json")))
    write_card(folder, f"XGBoost on the last hidden state of the member `{settings.member}`.", provenance, scores)


if __name__ == "__main__":
    run(main)
