"""What `ohae export` wrote, as a classifier that needs no PyTorch, Transformers, SciPy or scikit-learn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field

from ohae.models.exported_encoder import ExportedEncoder
from ohae.models.exported_ngram import ExportedNgram
from ohae.models.loading import load_classifier
from ohae.models.protocol import Classifier, Floats, Occlusions, Tasks
from ohae.models.saved import Manifest
from ohae.settings import Name, Settings

KIND, MEMBERS = "exported", "members"


class Blend(Settings):
    """One task's logits as a weighted sum of the members' log-probabilities: the `Combination` that exports."""

    task: str
    rule: Literal["logits"]
    weights: dict[Name, float] = Field(min_length=1)
    offsets: tuple[float, ...] | None = None
    informant: None = None

    def logits(self, members: Mapping[str, Mapping[str, Floats]]) -> Floats:
        stacked = np.stack([members[name][self.task] for name in self.weights])
        log_probabilities = stacked - np.logaddexp.reduce(stacked, axis=-1, keepdims=True)
        logits: Floats = np.tensordot(list(self.weights.values()), log_probabilities, 1) + np.array(self.offsets or 0)
        return logits


def members_of(blends: Sequence[Blend]) -> list[str]:
    return list(dict.fromkeys(name for blend in blends for name in blend.weights))


@dataclass(frozen=True)
class _Blended:
    tasks: Tasks
    blends: list[Blend]
    members: dict[str, Classifier]

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        members = {name: member.logits(texts, occluded) for name, member in self.members.items()}
        return {blend.task: blend.logits(members) for blend in self.blends}


@dataclass(frozen=True)
class ExportedClassifier:
    """An encoder, an n-gram model, or a blend whose members are exports themselves."""

    model: Classifier

    @property
    def tasks(self) -> Tasks:
        return self.model.tasks

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        if not texts:
            return {task: np.empty((0, len(classes))) for task, classes in self.tasks.items()}
        return self.model.logits(texts, occluded)

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        if blends := [Blend.model_validate(stored) for stored in manifest.combinations]:
            members = {name: load_classifier(folder / MEMBERS / name) for name in members_of(blends)}
            return cls(_Blended(manifest.tasks, blends, members))
        if manifest.lengths:
            return cls(ExportedNgram(folder, manifest.tasks, manifest.lengths))
        return cls(ExportedEncoder(folder, manifest.tasks))
