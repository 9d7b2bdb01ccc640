"""The outcome of fitting one task's ensembles: every method, and the one chosen."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from ohae.files import read_json, write_json
from ohae.models.combined import Combination
from ohae.papers.ensembles.f1 import first_best
from ohae.settings import Settings

_FAMILY = "label_distribution"


class FittedMethod(Settings):
    combination: Combination
    """Fitted on all of valid."""
    valid: float
    cross_validated: float
    shrinkage: float | None = None
    """For the method `shrunk`: how far its weights were moved toward equal ones."""


class Selection(Settings):
    task: str
    members: list[str]
    methods: dict[str, FittedMethod]
    """In order of preference, which settles a tie."""

    @property
    def selected(self) -> str:
        return self._preferred(list(self.methods))

    @property
    def best_member(self) -> str:
        return self.methods["best_single"].combination.members[0]

    @property
    def headline(self) -> dict[str, str]:
        """The method behind each headline figure."""
        forms = [name for name in self.methods if name.startswith(_FAMILY)]
        plain = {name: name for name in self.methods if name not in forms}
        return plain | ({_FAMILY: self._preferred(forms)} if forms else {}) | {"selected": self.selected}

    def _preferred(self, names: Sequence[str]) -> str:
        return names[first_best([self.methods[name].cross_validated for name in names])]

    def metrics(self) -> dict[str, object]:
        """Macro-F1 on valid and cross-validated inside it, with the choices made from them."""
        methods = {key: self.methods[name] for key, name in self.headline.items()} | self.methods
        return {key: methods[key].valid for key in self.headline} | {
            "cross_validated": {key: method.cross_validated for key, method in methods.items()},
            "best_member": self.best_member,
            "selected_method": self.selected,
        }

    def save(self, path: Path) -> None:
        write_json(path, self.model_dump())

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate(read_json(path))
