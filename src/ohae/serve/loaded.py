"""The model in service: where it is read from, what has been read, and what a request asks of it."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from fastapi import Request

from ohae.api.model import Model
from ohae.errors import OhaeError
from ohae.models.detector import Detector, open_detector
from ohae.moderate.policy import Policy, read_policy
from ohae.moderate.prediction import Prediction
from ohae.serve.limits import Refusal
from ohae.serve.mapping import OutputMapping
from ohae.serve.turns import InTurns, Work

log = logging.getLogger(__name__)

_GREETING = "안녕하세요"


@dataclass(frozen=True)
class Sources:
    """The command's choices. SIGHUP opens them again."""

    model: str | None = None
    hate_labels: tuple[str, ...] = ()
    task: str | None = None
    threshold: float | None = None
    quantise: bool = False
    policy: str | None = None
    surface: str | None = None
    shadow: str | None = None
    pairs: tuple[str, ...] = ()

    def open(self) -> "Loaded":
        if self.surface and not self.policy:
            raise OhaeError(f"--surface {self.surface} names a section of a policy file: give --policy too")
        policy = read_policy(self.policy) if self.policy else None
        detector = open_detector(self.model, self.hate_labels, self.task, self.quantise)
        shadow = open_detector(self.shadow, task=self.task) if self.shadow else None
        # A Hugging Face classifier has no manifest, but other weights give another score.
        version = [detector.version or _digest(detector.margins([_GREETING]).round(3).tolist())]
        if policy:
            version.append(policy.version)
        if (options := (self.hate_labels, self.task, self.threshold, self.quantise)) != ((), None, None, False):
            version.append(_digest(options))
        loaded = Loaded(detector, "+".join(version), policy, self.surface, self.threshold, shadow, self.pairs)
        for each in [*loaded.detectors.values(), *loaded.shadows.values()]:
            # A damaged model fails here, and the first request finds everything loaded and every list compiled.
            Model(each).predict(_GREETING, threshold=0, mask=True)
        return loaded


class Loaded:
    """A model, and any shadow, under each surface of a policy. The surface None is the model as it was saved."""

    def __init__(
        self,
        detector: Detector,
        version: str,
        policy: Policy | None = None,
        surface: str | None = None,
        threshold: float | None = None,
        shadow: Detector | None = None,
        pairs: Sequence[str] = (),
    ) -> None:
        def by_surface(bare: Detector) -> dict[str | None, Detector]:
            return dict([(None, bare), *(policy.apply(bare) if policy else {}).items()])

        self.detectors = {name: each.at(threshold) for name, each in by_surface(detector).items()}
        # The shadow is not given `threshold`, since two models' scores are not on one scale.
        self.shadows = by_surface(shadow) if shadow else {}
        self.surfaces = policy.surfaces if policy else []
        self.usual_surface = (policy.choose(surface) if surface else policy.default) if policy else None
        self.source = detector.name
        self.name = Path(detector.name).absolute().name  # Clients are not told where on the server the model lies.
        self.version = version
        self.headers = {"Ohae-Model-Version": version}
        listed = [flag for each in self.detectors.values() for flag in each.lists.flags]
        self.outputs = detector.outputs
        self.mapping = OutputMapping.of(dict.fromkeys([*detector.outputs, *listed]), pairs)
        self._has_warned = False

    def notices(self) -> list[str]:
        """What the server says when it starts."""
        usual = self.usual_surface or "the model's own thresholds and no list of the policy's"
        surfaces = f"Surfaces: {', '.join(self.surfaces)}. A request that names none gets {usual}."
        return [*self.mapping.notices(), *[surfaces] * bool(self.surfaces)]

    def wanted(self, request: Request, surface: str | None = None) -> "Wanted":
        """`surface` is the one in the request's body, which goes before one in its address."""
        if not surface and b"surface" in request.scope["query_string"]:
            surface = request.query_params.get("surface")
        surface = surface or request.scope.get("surface") or self.usual_surface
        if surface in self.detectors:
            return Wanted(self, surface)
        known = f"the policy has only {', '.join(self.surfaces)}" if self.surfaces else "the server has no policy"
        if not self._has_warned:
            self._has_warned = True
            log.warning("Refused a request for its surface, so its client may publish comments unchecked: %s.", known)
        raise Refusal(400, f"surface: {known}")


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
        detector = self.loaded.detectors[self.surface].choosing(self.task).at(self.threshold)
        return replace(detector, scorer=InTurns(detector.scorer, work)) if work else detector

    def predictions(self, texts: Sequence[str], work: Work | None = None) -> list[Prediction]:
        return Model(self.detector(work)).predict(texts, spans=self.spans, mask=self.mask)

    def shadow_predictions(self, texts: Sequence[str]) -> list[Prediction]:
        return Model(self.loaded.shadows[self.surface].choosing(self.task)).predict(texts, threshold=self.threshold)


def _digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:8]
