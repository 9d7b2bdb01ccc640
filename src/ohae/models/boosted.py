"""A trained encoder whose head is replaced by XGBoost."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from ohae.models.encoder import EncoderClassifier
from ohae.models.inference import worst_windows
from ohae.models.protocol import Floats, Occlusions
from ohae.models.saved import read_manifest
from ohae.models.trees import ENCODER_FOLDER, load_trees, tree_logits


class BoostedClassifier:
    def __init__(self, folder: Path) -> None:
        self._encoder = EncoderClassifier.load(folder / ENCODER_FOLDER, read_manifest(folder / ENCODER_FOLDER))
        self.tasks = self._encoder.tasks
        self._trees = {task: load_trees(folder, task) for task in self.tasks}

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        if not texts:
            return self._encoder.logits(texts)
        features, counts = self._encoder.window_features(texts, occluded)
        return {task: worst_windows(tree_logits(trees, features), counts) for task, trees in self._trees.items()}

    @classmethod
    def load(cls, folder: Path, manifest: dict[str, Any]) -> Self:
        return cls(folder)
