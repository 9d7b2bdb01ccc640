"""The model in service: where it is read from, what has been read, and what a request asks of it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from fastapi import Request

from ohae.api import Model
from ohae.models.detector import Detector, open_detector
from ohae.moderate.prediction import Prediction
from ohae.serve.limits import Refusal
from ohae.serve.mapping import OutputMapping
from ohae.serve.turns import InTurns, Work

_GREETING = "안녕하세요"


@dataclass(frozen=True)
class Sources:
    """The command's choices. SIGHUP opens them again."""

    model: str | None = None
    hate_labels: tuple[str, ...] = ()
    task: str | None = None
    threshold: float | None = None
    quantise: bool = False
    pairs: tuple[str, ...] = ()
    shadow: str | None = None

    def open(self) -> "Loaded":
        detector = open_detector(self.model, self.hate_labels, self.task, self.quantise).at(self.threshold)
        # The shadow keeps its own thresholds, since two models' scores are not on one scale.
        shadow = open_detector(self.shadow, task=self.task) if self.shadow else None
        for each in filter(None, [detector, shadow]):
            # A damaged model fails here, and the first request finds everything loaded.
            Model(each).predict(_GREETING, threshold=0, mask=True)
        given = self.hate_labels, self.task, self.threshold, self.quantise
        changes = given if given != ((), None, None, False) else ()
        return Loaded.of(detector, self.pairs, shadow, _version(detector, changes))


@dataclass(frozen=True, eq=False)
class Loaded:
    detector: Detector
    shadow: Detector | None
    mapping: OutputMapping
    version: str

    @classmethod
    def of(cls, detector: Detector, pairs: Sequence[str], shadow: Detector | None, version: str) -> Self:
        return cls(detector, shadow, OutputMapping.of(detector.outputs, pairs), version)

    @cached_property
    def name(self) -> str:
        """Clients are not told where on the server the model lies."""
        return Path(self.detector.name).absolute().name

    @cached_property
    def headers(self) -> dict[str, str]:
        return {"Ohae-Model-Version": self.version}

    def wanted(self, request: Request, surface: str | None = None) -> "Wanted":
        """`surface` is the one in the request's body, which goes before one in its address."""
        if surface or request.scope.get("surface") or request.query_params.get("surface"):
            raise Refusal(400, "surface: the server has no policy")
        return Wanted(self)


class Wanted(NamedTuple):
    """Requests that want the same are scored together."""

    loaded: Loaded
    surface: str | None = None
    task: str | None = None
    threshold: float | None = None
    spans: bool = False
    mask: bool = False

    def detector(self, work: Work | None = None) -> Detector:
        """With `work`, it takes turns at the model. Without, the caller must hold the turn."""
        detector = self.loaded.detector.choosing(self.task).at(self.threshold)
        return replace(detector, scorer=InTurns(detector.scorer, work)) if work else detector

    def predictions(self, texts: Sequence[str], work: Work | None = None) -> list[Prediction]:
        return Model(self.detector(work)).predict(texts, spans=self.spans, mask=self.mask)

    def shadow_predictions(self, texts: Sequence[str]) -> list[Prediction]:
        assert self.loaded.shadow
        return Model(self.loaded.shadow.choosing(self.task)).predict(texts, threshold=self.threshold)


def _version(detector: Detector, changes: Sequence[object]) -> str:
    """A saved model's own version, and after a plus sign a digest of whatever else changes its answers."""

    def digest(facts: object) -> str:
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:8]

    # A Hugging Face classifier has no manifest, but other weights give another score.
    own = detector.version or digest(detector.margins([_GREETING]).round(3).tolist())
    return f"{own}+{digest(changes)}" if changes else own
