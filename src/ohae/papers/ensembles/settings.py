"""Which members serve each task, and how their ensembles are fitted."""

from collections.abc import Collection
from math import comb
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, model_validator

from ohae.corpora.tasks import CLASSES, BeepTask
from ohae.errors import OhaeError
from ohae.settings import Name, Settings


class TaskSettings(Settings):
    members: list[Name] = Field(min_length=1)
    weights: dict[Name, float] | None = None
    """Fixed by hand in place of the search. They are scaled to sum to 1, and a member left out gets none."""
    informed_by: BeepTask | None = None
    cells: dict[str, dict[str, NonNegativeFloat]] = Field(default_factory=dict)
    """Hand-set factors, by the informing task's class and then this task's. A cell left out is 1."""

    @model_validator(mode="before")
    @classmethod
    def _name_boolean_classes(cls, given: object) -> object:
        # YAML reads gender's classes as booleans unless they are quoted.
        if isinstance(given, dict) and "cells" in given:
            return given | {"cells": _with_text_keys(given["cells"])}
        return given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if repeated := sorted({member for member in self.members if self.members.count(member) > 1}):
            raise ValueError(f"members lists {', '.join(repeated)} more than once")
        if self.weights is not None:
            if unknown := [member for member in self.weights if member not in self.members]:
                raise ValueError(f"weights names an unknown member: {', '.join(unknown)}")
            if negative := [member for member, weight in self.weights.items() if weight < 0]:
                raise ValueError(f"negative weight for {', '.join(negative)}")
            if not any(self.weights.values()):
                raise ValueError("weights gives no member any weight")
        if self.cells and not self.informed_by:
            raise ValueError("cells needs informed_by")
        return self


class EnsembleSettings(Settings):
    average: Literal["probabilities", "logits"]
    search: Literal["exact", "fast"]
    steps: int = Field(ge=1)
    """Weights are multiples of 1 / steps."""
    folds: int = Field(ge=2)
    repeats: int = Field(ge=1)
    seed: int = Field(ge=0)
    smoothing: float = Field(gt=0)
    """Added to every count of a pair of labels."""
    strengths: list[NonNegativeFloat] = Field(min_length=1)
    """The exponents to try on the computed factors."""
    shrinkages: tuple[Annotated[float, Field(gt=0, lt=1)], ...] = (0.25, 0.5, 0.75)
    """How far to try moving the searched weights toward equal ones. With none, there is no `shrunk` method."""
    tasks: dict[BeepTask, TaskSettings]

    @model_validator(mode="after")
    def _check(self) -> Self:
        for task, settings in self.tasks.items():
            try:
                self.chain(task)
                _check_cells(task, settings)
                if self.search == "exact" and settings.weights is None:
                    refuse_large_grid(len(settings.members), self.steps)
            except OhaeError as error:
                raise ValueError(f"tasks.{task}: {error}") from None
        return self

    def of(self, task: str) -> TaskSettings:
        for name, settings in self.tasks.items():
            if name == task:
                return settings
        raise OhaeError(f"{task} has no entry in ensemble.tasks")

    def chain(self, task: str) -> list[str]:
        """The task, after the tasks that inform it: the order in which to fit them."""
        chain = [task]
        while informing := self.of(chain[0]).informed_by:
            if informing in chain:
                raise OhaeError(f"informed_by goes in a circle: {' → '.join([informing, *chain])}")
            chain.insert(0, informing)
        return chain

    def without(self, members: Collection[str], task: str) -> Self | None:
        """None if that changes nothing for the task, or leaves it or one that informs it with nothing to combine."""
        tasks = {}
        for link in self.chain(task):
            own = self.of(link)
            kept = [member for member in own.members if member not in members]
            weights = own.weights and {member: own.weights.get(member, 0) for member in kept}
            if not kept or (weights and not any(weights.values())):
                return None
            tasks[link] = own.model_copy(update={"members": kept, "weights": weights})
        return self.model_copy(update={"tasks": tasks}) if set(members) & set(self.members_needed(task)) else None

    def members_needed(self, task: str) -> list[str]:
        """The task's members, and those of the tasks that inform it."""
        return list(dict.fromkeys(member for link in self.chain(task) for member in self.of(link).members))


def _with_text_keys(value: object) -> object:
    if not isinstance(value, dict):
        return value
    return {str(key).lower() if isinstance(key, bool) else key: _with_text_keys(item) for key, item in value.items()}


def _check_cells(task: str, settings: TaskSettings) -> None:
    for informing_class, row in settings.cells.items():
        for owner, name in [(str(settings.informed_by), informing_class), *((task, own) for own in row)]:
            if name not in CLASSES[owner]:
                raise OhaeError(f"cells: {name} is not a class of {owner} ({', '.join(CLASSES[owner])})")
        if not any(row.get(own, 1) for own in CLASSES[task]):
            raise OhaeError(f"cells.{informing_class} rules out every class")


# Admits five members on the 0.01 grid (4.6 million points), but not six (97 million).
MAX_GRID_POINTS = 5_000_000


def grid_points(members: int, steps: int) -> int:
    return comb(steps + members - 1, members - 1)


def refuse_large_grid(members: int, steps: int) -> None:
    if (points := grid_points(members, steps)) > MAX_GRID_POINTS:
        raise OhaeError(
            f"{members} members in {steps} steps make a grid of {points:,} points, and the exact search stops at "
            f"{MAX_GRID_POINTS:,}: use the fast search (search: fast)"
        )
