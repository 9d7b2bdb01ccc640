"""What an audit returns."""

import json
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from ohae.files import replacing
from ohae.report.audit.wording import Part, findings, percent, set_name

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Audit:
    """The findings on a user's comments and on the stress test. A part that was not run is None."""

    data: Part | None = field(repr=False)
    stress_test: Part | None = field(repr=False)
    note: str = ""

    def summary(self) -> str:
        """The findings in plain words, one to a line."""
        parts = (findings(part, own) for part, own in ((self.data, True), (self.stress_test, False)) if part)
        return "\n\n".join(filter(None, [self.note, *map("\n".join, parts)]))

    def above(self, fpr: float) -> list[str]:
        """A line for each model and set with a higher false positive rate. The user's comments decide, if given."""
        part = self.data or self.stress_test or {"models": []}
        return [
            f"{model['name']} flags {found['fpr']['count']:,} of {found['fpr']['rows']:,} harmless texts "
            f"({percent(found['fpr']['value'])}) in {set_name(name)}, which is above {100 * fpr:g}%."
            for model in part["models"]
            for name, found in model["sets"].items()
            if found["fpr"]["value"] > fpr
        ]

    def as_dict(self) -> dict[str, Any]:
        """What the JSON file holds. A figure with nothing to measure is None."""
        whole = {"format_version": FORMAT_VERSION, **asdict(self)}
        plain: dict[str, Any] = json.loads(json.dumps(whole), parse_constant=lambda _: None)
        return plain

    def write_json(self, path: str | PathLike[str]) -> None:
        _write(Path(path), json.dumps(self.as_dict(), ensure_ascii=False, indent=1) + "\n")

    def write_html(self, path: str | PathLike[str]) -> None:
        # `ohae.load` imports this module, and should not wait for the templates.
        from ohae.report.audit.page import render

        _write(Path(path), render(self.data, self.stress_test, self.note))


def _write(path: Path, text: str) -> None:
    # A user's comment may hold a lone surrogate, whose backslash escape is valid JSON.
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
