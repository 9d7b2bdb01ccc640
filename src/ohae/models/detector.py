"""Any model, ours or not, ready to score: a scorer with each output's calibration and thresholds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from ohae.errors import OhaeError
from ohae.models.encoder import quieten_hugging_face
from ohae.models.function import FunctionScorer, ScoreFunction
from ohae.models.heads import TaskAsHate, hateful_columns, listed
from ohae.models.levels import Decider, OutputSettings, scores_of
from ohae.models.loading import PACKAGED, load_scorer, packaged_folder
from ohae.models.protocol import Floats, Occlusions, Scorer
from ohae.models.saved import MANIFEST, SAMPLER, model_version, read_manifest
from ohae.outputs import HATE
from ohae.text.phrases import Phrases

ModelSource = str | PathLike[str] | ScoreFunction


@dataclass(frozen=True)
class Surface:
    """The section of a policy file that a detector is under."""

    name: str
    title: str
    version: str
    """The hash of the policy's files."""
    actions: Mapping[str, str]
    titles: Mapping[str, str]
    """By flag, where the policy gives them."""


@dataclass(frozen=True)
class Detector:
    """`threshold`, `margins` and `scores` are those of its chosen `output`."""

    name: str
    scorer: Scorer
    settings: Mapping[str, OutputSettings] = field(default_factory=dict)
    """By output, in the scorer's order. One that is not given is uncalibrated, with a threshold of a half."""
    output: str = HATE
    lists: Phrases = field(default_factory=Phrases)
    """Only carried here: `ohae.moderate` applies them."""
    sampler: Path | None = None
    """The folder of its context sampler."""
    folder: Path | None = None
    version: str | None = None
    """A saved model's folder, and the hash of its manifests when it was opened."""
    surface: Surface | None = None

    def __post_init__(self) -> None:
        every = {name: self.settings.get(name) or OutputSettings() for name in self.scorer.outputs}
        if self.output not in every:
            raise OhaeError(f"{self.name} has no task or output {self.output!r}; it has {listed(every)}")
        object.__setattr__(self, "settings", every)

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        return tuple(self.settings)

    @property
    def thresholds(self) -> dict[str, float]:
        """The lowest score that is flagged, by output."""
        return {name: each.threshold for name, each in self.settings.items()}

    @property
    def threshold(self) -> float:
        return self.settings[self.output].threshold

    @cached_property
    def decide(self) -> Decider:
        """From a table of scores to each text's flags and action."""
        return Decider(self.settings, self.output)

    def at(self, threshold: float | None) -> Self:
        """The same model with another threshold for its chosen output. None changes nothing."""
        if threshold is None:
            return self
        if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
            raise OhaeError(f"threshold must be from 0 to 1, not {threshold!r}")
        return replace(self, settings={**self.settings, self.output: self.settings[self.output].at(threshold)})

    def choosing(self, output: str | None) -> Self:
        """The same model with another output behind `score` and `label`. None changes nothing."""
        return self if output is None or output == self.output else replace(self, output=output)

    def margin_table(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        """Calibrated log-odds, with a row for each text and a column for each output."""
        if not len(texts):
            return np.empty((0, len(self.outputs)))
        slopes, intercepts = self._calibration
        with np.errstate(invalid="ignore"):
            table: Floats = slopes * self.scorer.margins(texts, occluded) + intercepts
        # NaN is under every threshold, so it would pass for harmless.
        if not np.isfinite(table).all():
            raise OhaeError(f"{self.name} gave a score that is not finite: its weights are damaged")
        return table

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        return self.margin_table(texts, occluded)[:, self.outputs.index(self.output)]

    def scores(self, texts: Sequence[str]) -> Floats:
        return scores_of(self.margins(texts))

    @cached_property
    def _calibration(self) -> tuple[Floats, Floats]:
        every = self.settings.values()
        return np.array([each.slope for each in every]), np.array([each.intercept for each in every])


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
        detector = _open_saved(PACKAGED, packaged_folder(), hate_labels, task)
    elif callable(model) or isinstance(model, str | PathLike):
        detector = _open(model, hate_labels, task)
    else:
        raise OhaeError(f"a model is a folder, a Hugging Face name or a function, not {type(model).__name__}")
    if quantise:
        from ohae.models.encoder.quantised import quantise_scorer

        quantise_scorer(detector.name, detector.scorer)
    return detector


def is_hub_name(name: object) -> bool:
    """Only owner/model, where the owner is no folder here: anything else is a path, and never leaves the machine."""
    if not isinstance(name, str):
        return False
    owner, *rest = name.split("/")
    return len(rest) == 1 and owner.replace("-", "").replace("_", "").isalnum() and not Path(owner).exists()


def _open(model: ModelSource, hate_labels: Sequence[str] | None, task: str | None) -> Detector:
    if callable(model):
        name = getattr(model, "__name__", type(model).__name__)
        if hate_labels or task:
            raise OhaeError(f"{name} is a function, which has no labels or tasks to choose from")
        return Detector(name, FunctionScorer(name, model))

    quieten_hugging_face()
    folder = Path(model).expanduser()
    if (folder / MANIFEST).exists():
        return _open_saved(str(folder), folder, hate_labels, task)
    if is_hub_name(model):
        source: str | Path = str(model)
    elif (folder / "config.json").exists():
        source = folder
    elif folder.is_dir():
        raise OhaeError(f"{folder} is not a model: it has neither {MANIFEST} nor config.json")
    else:
        found = "is a file, not a model's folder" if folder.exists() else "does not exist"
        advice = "give a model's folder, or a Hugging Face name as owner/model"
        if not folder.exists() and Path("dvc.yaml").is_file():
            advice += ". The pipeline's models are made by `dvc repro`, or fetched from your remote by `dvc pull`"
        raise OhaeError(f"{folder} {found}: {advice}")
    if task:
        raise OhaeError(f"{source} is not a saved ohae model, so it has no tasks to choose from")

    from ohae.models.encoder.hugging_face import HuggingFaceScorer

    return Detector(str(source), HuggingFaceScorer(source, hate_labels))


def _open_saved(name: str, folder: Path, hate_labels: Sequence[str] | None, task: str | None) -> Detector:
    manifest = read_manifest(folder)
    heads = manifest.heads
    chosen = task or (HATE if HATE in heads else next(iter(heads)))
    if chosen not in heads:
        raise OhaeError(f"{name} has no task or output {task!r}; it has {listed(heads)}")
    classes = heads[chosen]
    hateful = hateful_columns(name, classes, hate_labels) if hate_labels else list(range(1, len(classes)))
    scorer = load_scorer(folder)
    if manifest.tasks:
        scorer, chosen = TaskAsHate(scorer, chosen, hateful), HATE
    elif hateful != [1]:
        raise OhaeError(f"the label {classes[0]!r} of {name} is its harmless one, so it cannot count as hate")
    sampler = (folder / SAMPLER).resolve() if (folder / SAMPLER).is_dir() else None
    lists = Phrases(manifest.allow, manifest.block, manifest.block_as)
    return Detector(name, scorer, manifest.outputs, chosen, lists, sampler, folder.resolve(), model_version(folder))
