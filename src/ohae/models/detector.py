"""Any model, ours or not, as one score per text for each of its outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import numpy as np

from ohae.corpora.outputs import HATE
from ohae.errors import OhaeError
from ohae.models.binary import Regrouped
from ohae.models.function import FunctionClassifier, ScoreFunction
from ohae.models.loading import load_classifier
from ohae.models.outputs import USUAL_THRESHOLD, margins_of
from ohae.models.protocol import Classifier, Floats, Occlusions
from ohae.models.quiet import quieten_hugging_face
from ohae.models.saved import MANIFEST, read_manifest

ModelSource = str | PathLike[str] | ScoreFunction

# Rounding undoes the trip through logits, so that a function's 0.7 meets a threshold of 0.7.
_DECIMALS = 12


@dataclass(frozen=True)
class Detector:
    """A model that is ready to score. `threshold`, `margins` and `scores` are those of its chosen `output`."""

    name: str
    classifier: Classifier
    """Has each output's two-class task, already calibrated."""
    threshold: float
    sampler: Path | None
    """The folder of its context sampler."""
    output: str = HATE
    saved_thresholds: Mapping[str, float] = field(default_factory=dict)

    @property
    def thresholds(self) -> dict[str, float]:
        """The lowest score that is flagged, by output."""
        return {**self.saved_thresholds, self.output: self.threshold}

    def all_margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        """Each text's calibrated log-odds, by output, from one pass."""
        with np.errstate(invalid="ignore"):
            logits = self.classifier.logits(texts, occluded)
            margins = {output: margins_of(logits, output) for output in self.thresholds}
        # NaN is under every threshold, so it would pass for harmless.
        if not all(np.isfinite(values).all() for values in margins.values()):
            raise OhaeError(f"{self.name} gave a score that is not finite: its weights are damaged")
        return margins

    def all_scores(self, texts: Sequence[str]) -> dict[str, Floats]:
        """Each text's score from 0 to 1, by output, from one pass."""
        return {output: scores_of(margins) for output, margins in self.all_margins(texts).items()}

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        return self.all_margins(texts, occluded)[self.output]

    def scores(self, texts: Sequence[str]) -> Floats:
        return scores_of(self.margins(texts))


def scores_of(margins: Floats) -> Floats:
    """The logistic function, rounded as every score is before it meets a threshold."""
    scores: Floats = np.round(np.exp(-np.logaddexp(0, -margins)), _DECIMALS)
    return scores


def open_detector(
    model: ModelSource, hate_labels: Sequence[str] | None = None, task: str | None = None, quantise: bool = False
) -> Detector:
    """Open a saved model's folder, a Hugging Face classifier's name or folder, or a function from texts to scores."""
    if not (callable(model) or isinstance(model, str | PathLike)):
        raise OhaeError(f"a model is a folder, a Hugging Face name or a function, not {type(model).__name__}")
    detector = _open(model, [hate_labels] if isinstance(hate_labels, str) else hate_labels, task)
    if quantise:
        from ohae.models.quantised import quantise_classifier

        quantise_classifier(detector.name, detector.classifier)
    return detector


def _open(model: ModelSource, hate_labels: Sequence[str] | None, task: str | None) -> Detector:
    if callable(model):
        name = getattr(model, "__name__", type(model).__name__)
        if hate_labels or task:
            raise OhaeError(f"{name} is a function, which has no labels or tasks to choose from")
        return Detector(name, FunctionClassifier(name, model), USUAL_THRESHOLD, None)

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

    return Detector(str(source), HuggingFaceClassifier(source, hate_labels), USUAL_THRESHOLD, None)


def _open_saved(folder: Path, hate_labels: Sequence[str] | None, task: str | None) -> Detector:
    classifier = Regrouped.of(str(folder), load_classifier(folder), read_manifest(folder), hate_labels, task)
    thresholds = {output: head.settings.threshold for output, head in classifier.heads.items()}
    sampler = (folder / "sampler").resolve() if (folder / "sampler").is_dir() else None
    return Detector(str(folder), classifier, thresholds[classifier.output], sampler, classifier.output, thresholds)


def _is_hub_name(name: str) -> bool:
    """Only owner/model, where the owner is no folder here: anything else is a path, and never leaves the machine."""
    owner, *rest = name.split("/")
    return len(rest) == 1 and owner.replace("-", "").replace("_", "").isalnum() and not Path(owner).exists()
