"""XGBoost on an encoder's hidden state. Fitting imports no torch, whose OpenMP runtime can clash with it."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import xgboost
from numpy.typing import NDArray

from ohae.files import copy_folder
from ohae.models.protocol import Floats
from ohae.models.saved import read_manifest, write_manifest
from ohae.models.settings import BoostSettings

ENCODER_FOLDER = "encoder"


def fit_trees(features: Floats, labels: NDArray[np.int64], classes: int, settings: BoostSettings) -> xgboost.Booster:
    options = {
        "objective": "multi:softprob",
        "num_class": classes,
        "max_depth": settings.depth,
        "learning_rate": settings.learning_rate,
        "colsample_bytree": settings.column_share,
        "max_bin": 64,
        "seed": settings.seed,
    }
    return xgboost.train(options, xgboost.DMatrix(features, labels), settings.trees)


def tree_logits(trees: xgboost.Booster, features: Floats) -> Floats:
    return trees.predict(xgboost.DMatrix(features), output_margin=True).astype(np.float64)


def save_boosted(folder: Path, encoder: Path, trees: Mapping[str, xgboost.Booster]) -> None:
    copy_folder(encoder, folder / ENCODER_FOLDER)
    for task, booster in trees.items():
        booster.save_model(folder / f"{task}.json")
    write_manifest(folder, "boosted", read_manifest(encoder).tasks, [f"{task}.json" for task in trees])


def load_trees(folder: Path, task: str) -> xgboost.Booster:
    return xgboost.Booster(model_file=folder / f"{task}.json")
