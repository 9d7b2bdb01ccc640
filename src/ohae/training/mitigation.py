"""What a method against false positives is: a change to the training rows, a penalty on each batch, or both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ohae.corpora.records import Record
from ohae.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    from torch import Tensor

    from ohae.sampling.keyword_lists import KeywordLists
    from ohae.training.step import Step

_FOLDER = Path(__file__).with_name("mitigations")


@dataclass(frozen=True)
class Material:
    """All that a mitigation may draw on. No held-out text is in it."""

    keywords: "KeywordLists"
    domains: Mapping[str, Sequence[Record]]
    """Each domain's pool of presumably harmless sentences."""
    corpora: Mapping[str, Sequence[Record]]
    """The other corpora that training may see, by their `use`."""


class Penalised(Protocol):
    """Its `repr` holds its settings."""

    def penalty(self, step: "Step") -> "Tensor | float": ...


class Mitigation(Settings):
    """Its fields are its parameters. It overrides either method, or both."""

    def rows(self, records: list[Record], material: Material, rng: "np.random.Generator") -> list[Record]:
        """The rows to train on. `ohae.training.targets` lists the tags that training reads."""
        return records

    def penalty(self, step: "Step") -> "Tensor | float":
        """The sum of this process's share of the batch's terms."""
        return 0.0


def mitigation_files() -> dict[str, Path]:
    """By the name that a variant uses."""
    return {path.stem: path for path in sorted(_FOLDER.glob("[!_]*.py"))}


def mitigation_class(name: str) -> type[Mitigation]:
    """`swap_in` is the class `SwapIn` in swap_in.py."""
    module = import_module(f"ohae.training.mitigations.{name}")
    found: type[Mitigation] = getattr(module, name.title().replace("_", ""))
    return found
