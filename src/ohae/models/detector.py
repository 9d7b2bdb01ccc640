"""Any model, ours or not, as one score per text for each of its outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from ohae.errors import OhaeError
from ohae.models import packaged
from ohae.models.binary import Regrouped
from ohae.models.function import FunctionClassifier, ScoreFunction
from ohae.models.loading import load_classifier
from ohae.models.outputs import USUAL_THRESHOLD, margins_of
from ohae.models.protocol import Classifier, Floats, Occlusions
from ohae.models.quiet import quieten_hugging_face
from ohae.models.saved import MANIFEST, read_manifest
from ohae.moderate.lists import PhraseLists
from ohae.outputs import HATE, TOXIC

ModelSource = str | PathLike[str] | ScoreFunction

# Rounding undoes the trip through logits, so that a function's 0.7 meets a threshold of 0.7.
_DECIMALS = 12
# The log-odds of a text that a list settles. It rounds to a score of exactly 1.
_CERTAIN = 30.0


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
    review_threshold: float | None = None
    """The lowest score of the chosen output that a person should look at, if the model has two levels."""
    lists: PhraseLists = field(default_factory=PhraseLists)
    """Every margin and score obeys them."""
    folder: Path | None = None
    """A saved model's."""

    @property
    def thresholds(self) -> dict[str, float]:
        """The lowest score that is flagged, by output."""
        return {**self.saved_thresholds, self.output: self.threshold}

    def at(self, threshold: float | None) -> Self:
        """The same model with another threshold for its chosen output. None changes nothing."""
        if threshold is None:
            return self
        if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
            raise OhaeError(f"threshold must be from 0 to 1, not {threshold!r}")
        return replace(self, threshold=threshold)

    def margin_table(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        """Calibrated log-odds from one pass: a row for each output in `thresholds`, and a column for each text."""
        return self._obeying_lists(texts, occluded) if self.lists else self._by_model(texts, occluded)

    def all_margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        """Each text's calibrated log-odds, by output, from one pass."""
        return dict(zip(self.thresholds, self.margin_table(texts, occluded), strict=True))

    def all_scores(self, texts: Sequence[str]) -> dict[str, Floats]:
        """Each text's score from 0 to 1, by output, from one pass."""
        return dict(zip(self.thresholds, scores_of(self.margin_table(texts)), strict=True))

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        return self.all_margins(texts, occluded)[self.output]

    def scores(self, texts: Sequence[str]) -> Floats:
        return scores_of(self.margins(texts))

    def _by_model(self, texts: Sequence[str], occluded: Occlusions | None) -> Floats:
        outputs = list(self.thresholds)
        with np.errstate(invalid="ignore"):
            if isinstance(self.classifier, Regrouped) and list(self.classifier.heads) == outputs:
                table = self.classifier.margins(texts, occluded)
            elif texts:
                logits = self.classifier.logits(texts, occluded)
                table = np.array([margins_of(logits, output) for output in outputs], dtype=np.float64)
            else:
                table = np.empty((len(outputs), 0))
        # NaN is under every threshold, so it would pass for harmless.
        if not np.isfinite(table).all():
            raise OhaeError(f"{self.name} gave a score that is not finite: its weights are damaged")
        return table

    def _obeying_lists(self, texts: Sequence[str], occluded: Occlusions | None) -> Floats:
        """The model does not see an allowed phrase. A blocked one that is not occluded is hateful, and so toxic."""
        listed = [self.lists.find(text) for text in texts]
        hidden = occluded or [()] * len(texts)
        unseen = [sorted([*spans, *found.allowed]) for spans, found in zip(hidden, listed, strict=True)]
        table = self._by_model(texts, unseen if any(unseen) else None)
        blockable = [row for row, output in enumerate(self.thresholds) if output in (HATE, TOXIC)] or [0]
        for column, (text, found) in enumerate(zip(texts, listed, strict=True)):
            if any(all(end <= low or high <= start for low, high in hidden[column]) for start, end in found.blocked):
                table[blockable, column] = _CERTAIN
            elif found.allowed and not _has_letters_outside(text, found.allowed):
                table[:, column] = -_CERTAIN
        return table


def _has_letters_outside(text: str, spans: Sequence[tuple[int, int]]) -> bool:
    return sum(map(str.isalnum, text)) > sum(sum(map(str.isalnum, text[start:end])) for start, end in spans)


def scores_of(margins: Floats) -> Floats:
    """The logistic function, rounded as every score is before it meets a threshold."""
    scores: Floats = np.exp(-np.logaddexp(0, -margins))
    return scores.round(_DECIMALS)


def open_detector(
    model: ModelSource | None = None,
    hate_labels: Sequence[str] | None = None,
    task: str | None = None,
    quantise: bool = False,
) -> Detector:
    """Open a saved model's folder, a Hugging Face classifier's name or folder, or a function from texts to scores.

    None is the packaged model.
    """
    hate_labels = [hate_labels] if isinstance(hate_labels, str) else hate_labels
    if model is None:
        detector = _open_saved(packaged.NAME, packaged.packaged_folder(), hate_labels, task)
    elif callable(model) or isinstance(model, str | PathLike):
        detector = _open(model, hate_labels, task)
    else:
        raise OhaeError(f"a model is a folder, a Hugging Face name or a function, not {type(model).__name__}")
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
        return _open_saved(str(folder), folder, hate_labels, task)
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


def _open_saved(name: str, folder: Path, hate_labels: Sequence[str] | None, task: str | None) -> Detector:
    manifest = read_manifest(folder)
    classifier = Regrouped.of(name, load_classifier(folder), manifest, hate_labels, task)
    chosen = classifier.heads[classifier.output].settings
    return Detector(
        name,
        classifier,
        chosen.threshold,
        sampler=(folder / "sampler").resolve() if (folder / "sampler").is_dir() else None,
        output=classifier.output,
        saved_thresholds={output: head.settings.threshold for output, head in classifier.heads.items()},
        review_threshold=chosen.review_threshold,
        lists=PhraseLists(manifest.allow, manifest.block),
        folder=folder.resolve(),
    )


def _is_hub_name(name: str) -> bool:
    """Only owner/model, where the owner is no folder here: anything else is a path, and never leaves the machine."""
    owner, *rest = name.split("/")
    return len(rest) == 1 and owner.replace("-", "").replace("_", "").isalnum() and not Path(owner).exists()
