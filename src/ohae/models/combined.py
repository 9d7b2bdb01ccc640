"""An ensemble: the arithmetic that joins its members' logits, and the scorer that applies it."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, field_validator

from ohae.files import copy_folder
from ohae.models.heads import ClassScorer, Heads, class_logits
from ohae.models.loading import load_scorer
from ohae.models.protocol import Floats, Occlusions, Scorer
from ohae.models.saved import MANIFEST, MEMBERS, Manifest, read_manifest, write_manifest
from ohae.settings import Name, Settings

MemberLogits = Mapping[str, Mapping[str, Floats]]
"""Logits on the same rows, by member and then by head."""

Rule = Literal["probabilities", "logits", "vote"]


def member_scores(logits: MemberLogits, members: Sequence[str], task: str, rule: Rule) -> Floats:
    """What the weights multiply, indexed by member, row and class."""
    stacked = np.stack([logits[member][task] for member in members]).astype(np.float64)
    shifted = stacked - stacked.max(axis=-1, keepdims=True)
    total = np.exp(shifted).sum(axis=-1, keepdims=True)
    scores: Floats = shifted - np.log(total) if rule == "logits" else np.exp(shifted) / total
    return scores


def blend(weights: Floats, scores: Floats) -> Floats:
    """Σ λ_i p_i, for one vector of weights or for a matrix with a vector in each row."""
    # A matrix product's rounding depends on its size, so a search and a prediction could break a tie differently.
    total: Floats = np.multiply.outer(weights[..., 0], scores[0])
    for member in range(1, len(scores)):
        total += np.multiply.outer(weights[..., member], scores[member])
    return total


def reweigh(logits: Floats, informing: NDArray[np.int64], factors: ArrayLike, strength: float) -> Floats:
    """Multiply each row's probabilities by the factors of its informing class, raised to `strength`."""
    return logits + strength * _finite_log(factors)[informing]


def _finite_log(values: ArrayLike) -> Floats:
    logs: Floats = np.log(np.maximum(values, np.finfo(np.float64).tiny))
    return logs


class Informant(Settings):
    """Another task's ensemble, whose predicted class picks a row of `factors`."""

    combination: "Combination"
    factors: list[list[float]]
    strength: float = Field(ge=0)


class Combination(Settings):
    """How one head's logits follow from the members'. Fitting, reporting and predicting all go through it."""

    task: str
    rule: Rule
    weights: dict[Name, float]
    offsets: tuple[float, ...] | None = None
    """Added to the classes' logits, to calibrate them."""
    informant: Informant | None = None

    @field_validator("weights")
    @classmethod
    def _keep_members_that_count(cls, weights: dict[str, float]) -> dict[str, float]:
        if negative := [member for member, weight in weights.items() if weight < 0]:
            raise ValueError(f"negative weight for {', '.join(negative)}")
        if not any(weights.values()):
            raise ValueError("no member has any weight")
        return {member: weight for member, weight in weights.items() if weight}

    @property
    def members(self) -> list[str]:
        """Every member that a prediction needs, the informant's too."""
        informing = self.informant.combination.members if self.informant else []
        return list(dict.fromkeys([*self.weights, *informing]))

    def logits(self, members: MemberLogits) -> Floats:
        scores = member_scores(members, list(self.weights), self.task, self.rule)
        joined = blend(np.array(list(self.weights.values())), scores)
        if self.rule == "vote":
            # The mean probability is worth less than one vote, so it only settles ties.
            votes = np.eye(scores.shape[-1])[scores.argmax(axis=-1)].sum(axis=0)
            joined = (votes + joined) / (len(scores) + 1)
        logits: Floats = (joined if self.rule == "logits" else _finite_log(joined)) + np.array(self.offsets or 0)
        if informant := self.informant:
            return reweigh(logits, informant.combination.predict(members), informant.factors, informant.strength)
        return logits

    def predict(self, members: MemberLogits) -> NDArray[np.int64]:
        predicted: NDArray[np.int64] = self.logits(members).argmax(axis=1)
        return predicted


class CombinedScorer(ClassScorer):
    def __init__(self, combinations: Sequence[Combination], members: Mapping[str, Scorer], heads: Heads) -> None:
        self.combinations = combinations
        self.members = {name: members[name] for name in _members_of(combinations)}
        self.heads = heads

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        members = {name: class_logits(member, texts, occluded) for name, member in self.members.items()}
        return {combination.task: combination.logits(members) for combination in self.combinations}

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        combinations = [Combination.model_validate(stored) for stored in manifest.combinations]
        combinations = [each for each in combinations if each.task in manifest.heads]
        members = {name: load_scorer(folder / MEMBERS / name) for name in _members_of(combinations)}
        return cls(combinations, members, manifest.heads)


def save_combined(folder: Path, combinations: Sequence[Combination], saved_members: Path) -> None:
    """Copy the members' folders from `saved_members` without loading them, so that none of their libraries is."""
    # Reading first refuses what is not a saved model, before anything is removed.
    manifests = {name: read_manifest(saved_members / name) for name in _members_of(combinations)}
    (folder / MANIFEST).unlink(missing_ok=True)
    if (folder / MEMBERS).exists():
        shutil.rmtree(folder / MEMBERS)
    for name in manifests:
        copy_folder(saved_members / name, folder / MEMBERS / name)
    heads = {each.task: manifests[each.members[0]].heads[each.task] for each in combinations}
    write_manifest(folder, "combined", heads, combinations=[each.model_dump() for each in combinations])


def _members_of(combinations: Sequence[Combination]) -> list[str]:
    return list(dict.fromkeys(name for combination in combinations for name in combination.members))
