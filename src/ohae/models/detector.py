"""Any model, ours or not, as one score per text."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
from scipy.special import expit

from ohae.corpora.tasks import BINARY
from ohae.errors import OhaeError
from ohae.models.binary import Regrouped
from ohae.models.function import FunctionClassifier, ScoreFunction
from ohae.models.loading import load_classifier
from ohae.models.protocol import Classifier, Floats, Occlusions
from ohae.models.quiet import quieten_hugging_face
from ohae.models.saved import MANIFEST, read_manifest

ModelSource = str | PathLike[str] | ScoreFunction

_USUAL_THRESHOLD = 0.5
# Rounding undoes the trip through logits, so that a function's 0.7 meets a threshold of 0.7.
_DECIMALS = 12


@dataclass(frozen=True)
class Detector:
    name: str
    classifier: Classifier
    """Has the one task `BINARY`."""
    threshold: float
    sampler: Path | None
    """The folder of its context sampler."""

    @property
    def thresholds(self) -> dict[str, float]:
        """The lowest score that is flagged, by output."""
        return {"hate": self.threshold}

    def all_margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        """Each text's calibrated log-odds, by output, from one pass."""
        return {"hate": self.margins(texts, occluded)}

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        """The hate logit minus the other."""
        logits = self.classifier.logits(texts, occluded)[BINARY]
        return logits[:, 1] - logits[:, 0]

    def scores(self, texts: Sequence[str]) -> Floats:
        scores: Floats = np.round(expit(self.margins(texts)), _DECIMALS)
        return scores


def open_detector(
    model: ModelSource, hate_labels: Sequence[str] | None = None, task: str | None = None, quantise: bool = False
) -> Detector:
    """Open a saved model's folder, a Hugging Face classifier's name or folder, or a function from texts to scores."""
    detector = _open(model, [hate_labels] if isinstance(hate_labels, str) else hate_labels, task)
    if quantise:
        inner = detector.classifier.model if isinstance(detector.classifier, Regrouped) else detector.classifier
        if not hasattr(inner, "quantise"):
            raise OhaeError(f"cannot quantise {detector.name}: it has no encoder to speed up")
        inner.quantise()
    return detector


def _open(model: ModelSource, hate_labels: Sequence[str] | None, task: str | None) -> Detector:
    if callable(model):
        name = getattr(model, "__name__", type(model).__name__)
        if hate_labels or task:
            raise OhaeError(f"{name} is a function, which has no labels or tasks to choose from")
        return Detector(name, FunctionClassifier(name, model), _USUAL_THRESHOLD, None)

    quieten_hugging_face()
    folder = Path(model).expanduser()
    if (folder / MANIFEST).exists():
        return _open_saved(folder, hate_labels, task)
    if isinstance(model, str) and _is_hub_name(model):
        source: str | Path = model
    elif (folder / "config.json").exists():
        source = folder
    elif folder.is_dir():
        raise OhaeError(f"{folder} is not a model: it has neither {MANIFEST} nor config.json")
    else:
        found = "is a file, not a model's folder" if folder.exists() else "does not exist"
        raise OhaeError(f"{folder} {found}: give a model's folder, or a Hugging Face name as owner/model")
    if task:
        raise OhaeError(f"{source} is not a saved ohae model, so it has no tasks to choose from")

    from ohae.models.hugging_face import HuggingFaceClassifier

    return Detector(str(source), HuggingFaceClassifier(source, hate_labels), _USUAL_THRESHOLD, None)


def _open_saved(folder: Path, hate_labels: Sequence[str] | None, task: str | None) -> Detector:
    classifier = Regrouped.of(str(folder), load_classifier(folder), hate_labels, task)
    threshold = read_manifest(folder).get("threshold")
    if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
        raise OhaeError(f"{folder / MANIFEST}: threshold must be a number from 0 to 1, not {threshold!r}")
    sampler = folder / "sampler"
    return Detector(str(folder), classifier, float(threshold), sampler.resolve() if sampler.is_dir() else None)


def _is_hub_name(name: str) -> bool:
    """Only owner/model, where the owner is no folder here: anything else is a path, and never leaves the machine."""
    owner, *rest = name.split("/")
    return len(rest) == 1 and owner.replace("-", "").replace("_", "").isalnum() and not Path(owner).exists()
