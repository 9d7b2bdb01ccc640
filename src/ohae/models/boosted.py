"""A trained encoder whose head is replaced by XGBoost."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from ohae.models.encoder import EncoderClassifier
from ohae.models.protocol import Floats, Occlusions
from ohae.models.saved import Manifest, read_manifest, verify_weights
from ohae.models.trees import ENCODER_FOLDER, load_trees, tree_logits
from ohae.models.windows import worst_windows


class BoostedClassifier:
    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder / ENCODER_FOLDER)
        verify_weights(folder / ENCODER_FOLDER, manifest)
        self.encoder = EncoderClassifier.load(folder / ENCODER_FOLDER, manifest)
        self.tasks = self.encoder.tasks
        self._trees = {task: load_trees(folder, task) for task in self.tasks}

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        if not texts:
            return self.encoder.logits(texts)
        features, counts = self.encoder.window_features(texts, occluded)
        return {task: worst_windows(tree_logits(trees, features), counts) for task, trees in self._trees.items()}

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        return cls(folder)
