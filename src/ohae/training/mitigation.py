"""What a method against false positives is: a change to the training rows, a penalty on each batch, or both."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Protocol

import numpy as np

from ohae.corpora.records import Record
from ohae.explain.contexts import DrawContexts, own_sentence
from ohae.settings import Settings

if TYPE_CHECKING:
    from torch import Tensor

    from ohae.corpora.keywords import KeywordLists
    from ohae.training.step import Step

PLUGIN_KEY = "file"
"""Among a mitigation's parameters, this names the user's own file that holds it."""
_FOLDER = Path(__file__).with_name("mitigations")


@dataclass(frozen=True)
class Resources:
    """All that a mitigation may draw on. No held-out text is in it."""

    keywords: "KeywordLists"
    domains: Mapping[str, Sequence[Record]] = field(default_factory=dict)
    """Each domain's pool of presumably harmless sentences."""
    corpora: Mapping[str, Sequence[Record]] = field(default_factory=dict)
    """The other corpora that training may see, by their `use`."""
    contexts: DrawContexts = own_sentence
    """Draws a phrase's contexts for SOC. By default there is only its own sentence."""


class Penalised(Protocol):
    """Its `repr` holds its settings."""

    def penalty(self, step: "Step") -> "Tensor | float": ...


class Mitigation(Settings):
    """Its fields are its parameters. It overrides either method, or both.

    Example:
        >>> from ohae.corpora.records import Record
        >>> from ohae.training.mitigation import Mitigation
        >>> class Doubled(Mitigation):
        ...     word: str
        ...     def rows(self, records, resources, rng):
        ...         return [r.tagged(weight=2) if self.word in r.text else r for r in records]
        >>> rows = [Record("mine", "1", "여자 배구"), Record("mine", "2", "안녕")]
        >>> [row.tags for row in Doubled(word="여자").rows(rows, None, None)]
        [{'weight': 2}, {}]
    """

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator, /) -> list[Record]:
        """The rows to train on. `ohae.corpora.records.Tags` lists the tags that training reads."""
        return records

    def penalty(self, step: "Step") -> "Tensor | float":
        """The sum of this process's share of the batch's terms."""
        return 0.0


def mitigated_rows(
    records: Sequence[Record], mitigations: Mapping[str, Mitigation], resources: Resources
) -> list[Record]:
    """Each mitigation in turn. Its name seeds its draws, so adding another does not move them."""
    rows = list(records)
    for name, mitigation in mitigations.items():
        rows = list(mitigation.rows(rows, resources, np.random.default_rng(list(name.encode()))))
    return rows


def built_in_mitigations() -> dict[str, Path]:
    """By the name that a variant uses."""
    return {path.stem: path for path in sorted(_FOLDER.glob("[!_]*.py"))}


def mitigation_class(name: str, file: Path | None = None) -> type[Mitigation]:
    """`swap_in` is the class `SwapIn`, in the package's swap_in.py or else in the user's `file`."""
    module = _plugin(file) if file else import_module(f"ohae.training.mitigations.{name}")
    class_name = name.title().replace("_", "")
    found = getattr(module, class_name, None)
    if not (isinstance(found, type) and issubclass(found, Mitigation)):
        raise ValueError(f"{name}.{PLUGIN_KEY}: {file} has no class {class_name}(Mitigation)")
    return found


def _plugin(file: Path) -> ModuleType:
    spec = spec_from_file_location(f"ohae_plugin_{file.stem}", file)
    if not (file.is_file() and spec and spec.loader):
        raise ValueError(f"{PLUGIN_KEY}: {file} is not a Python file")
    # pydantic resolves a class's annotations through its module's entry.
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
