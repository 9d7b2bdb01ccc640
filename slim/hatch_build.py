"""Take the package from the repository's src/, or from the copy that an sdist carries."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_SOURCE = "src/ohae"


class SharedSource(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        source = (root if (root / "PKG-INFO").is_file() else root.parent) / _SOURCE
        build_data["force_include"][str(source)] = _SOURCE if self.target_name == "sdist" else "ohae"
