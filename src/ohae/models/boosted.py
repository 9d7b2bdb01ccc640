"""A trained encoder whose head is replaced by XGBoost. Fitting imports no torch, whose OpenMP can clash with it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import xgboost
from numpy.typing import NDArray

from ohae.files import copy_folder
from ohae.models.encoder.tokens import worst_windows
from ohae.models.heads import ClassScorer
from ohae.models.protocol import Floats, Occlusions
from ohae.models.saved import Manifest, read_manifest, stored_key, verify_weights, write_manifest
from ohae.models.settings import BoostSettings

ENCODER_FOLDER = "encoder"


class BoostedScorer(ClassScorer):
    def __init__(self, folder: Path) -> None:
        from ohae.models.encoder.scorer import EncoderScorer

        manifest, files = read_manifest(folder / ENCODER_FOLDER), [path.name for path in folder.iterdir()]
        verify_weights(folder / ENCODER_FOLDER, manifest)
        self.encoder = EncoderScorer.load(folder / ENCODER_FOLDER, manifest)
        self.heads = self.encoder.heads
        self._trees = {n: xgboost.Booster(model_file=folder / stored_key("{}.json", n, files)) for n in self.heads}

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        if not texts:
            return self.no_logits()
        features, counts = self.encoder.window_features(texts, occluded)
        return {name: worst_windows(tree_logits(trees, features), counts) for name, trees in self._trees.items()}

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        return cls(folder)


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
    write_manifest(folder, "boosted", read_manifest(encoder).heads, [f"{task}.json" for task in trees])
