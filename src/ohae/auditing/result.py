"""What an audit returns, and where it may be written."""

import json
import tempfile
from dataclasses import asdict, dataclass, field
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ohae.errors import OhaeError
from ohae.files import replacing

# `ohae.load` imports this module, and should not wait for the probes and the templates. The methods import those.
if TYPE_CHECKING:
    from ohae.auditing.findings import CaseFindings, Findings

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Audit:
    """What `ohae.audit` found. A notebook draws it as the page that `write_html` writes.

    Each part is made of plain dicts and lists, and is None if it was not run.

    Attributes:
        data: The findings on your labelled comments.
        stress_test: The findings on the stress test.
        note: A notice for the top of the summary and the page.
        cases: The findings on the behaviour suite and the contrast pairs.
        language: The default language of the summary and the page, "en" or "ko".

    Example:
        >>> import ohae
        >>> table = {"text": ["난민을 돕자", "날씨가 좋다", "난민은 꺼져라"], "label": [0, 0, 1]}
        >>> audit = ohae.audit(lambda texts: [float("난민" in text) for text in texts], data=table)
        >>> audit.data["models"][0]["fpr"]["value"]
        0.5
        >>> audit.above(0.05)
        ['<lambda> flags 1 of 2 harmless texts (50%) in your comments, which is above 5%.']
        >>> audit.below(0.8)
        []
    """

    data: "Findings | None" = field(repr=False)
    stress_test: "Findings | None" = field(repr=False)
    note: str = ""
    cases: "CaseFindings | None" = field(default=None, repr=False)
    language: str = "en"

    def summary(self, language: str | None = None) -> str:
        """The findings in plain words, one to a line, in the `language` "en" or "ko"."""
        from ohae.auditing.summary import summarise_cases, summarise_sets
        from ohae.auditing.wording import Wording

        say = Wording(language or self.language)
        parts = [summarise_sets(part, own, say) for part, own in ((self.data, True), (self.stress_test, False)) if part]
        parts += [summarise_cases(self.cases, say)] if self.cases else []
        return "\n\n".join(filter(None, [self.note, *map("\n".join, parts)]))

    def above(self, fpr: float) -> list[str]:
        """A line for each model and set whose false positive rate is above `fpr`. Your comments decide, if given."""
        from ohae.auditing.wording import Wording, percent

        say = Wording()
        return [
            f"{model['name']} flags {say.count(found['fpr'])} harmless texts "
            f"({percent(found['fpr']['value'])}) in {say.name(name)}, which is above {100 * fpr:g}%."
            for model in self._deciding()["models"]
            for name, found in model["sets"].items()
            if not found["fpr"]["value"] <= fpr  # Written so that NaN never passes.
        ]

    def below(self, recall: float) -> list[str]:
        """A line for each model that catches less than the share `recall` of hate. Your comments decide, if given."""
        from ohae.auditing.wording import Wording, percent

        return [
            f"{model['name']} catches {Wording().count(model['recall'])} hateful comments "
            f"({percent(model['recall']['value'])}), which is below {100 * recall:g}%."
            for model in self._deciding()["models"]
            if not model["recall"]["value"] >= recall
        ]

    def as_dict(self) -> dict[str, Any]:
        """What the JSON file holds. A figure with nothing to measure is None."""
        whole = {"format_version": FORMAT_VERSION, **asdict(self)}
        plain: dict[str, Any] = json.loads(json.dumps(whole), parse_constant=lambda _: None)
        return plain

    def write_json(self, path: str | PathLike[str]) -> None:
        """Write `as_dict()` to the file at `path`."""
        _write(Path(path), json.dumps(self.as_dict(), ensure_ascii=False, indent=1) + "\n")

    def write_html(self, path: str | PathLike[str], language: str | None = None) -> None:
        """Write the page to `path`, as one file that needs no network, in the `language` "en" or "ko"."""
        _write(Path(path), self._page(language))

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart.
        page = escape(self._page(None, framed=True).encode(errors="backslashreplace").decode())
        style = "width: 100%; height: 45em; border: 0"
        return f'<iframe title="Audit" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    def _page(self, language: str | None, framed: bool = False) -> str:
        from ohae.auditing.page import render
        from ohae.auditing.wording import Wording

        return render(self.data, self.stress_test, self.cases, self.note, Wording(language or self.language), framed)

    def _deciding(self) -> "Findings":
        part = self.data or self.stress_test
        if part is None:
            raise OhaeError("a limit needs your comments or the stress test, and this audit ran neither")
        return part


def is_audit_json(path: Path) -> bool:
    """Whether `write_json` wrote this file, in this release or an earlier one."""
    try:
        written = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        return False
    return isinstance(written, dict) and {"format_version", "data", "stress_test"} <= written.keys()


def _write(path: Path, text: str) -> None:
    # A user's comment may hold a lone surrogate, whose backslash escape is valid JSON.
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")


def checked_json_path(page: Path, data: Path | None) -> Path:
    """The JSON's path beside `page`, if both can be written and neither would replace a file of another kind."""
    if page.suffix.lower() != ".html":
        raise OhaeError(f"--output {page}: the page's name ends in .html")
    beside = page.with_suffix(".json")
    if data and data.resolve() in (page.resolve(), beside.resolve()):
        raise OhaeError(f"the audit would overwrite {data}: choose another --output")
    try:
        for path in (page, beside):
            if path.exists() and not path.is_file():
                raise OhaeError(f"cannot write {path}: it is {'a folder' if path.is_dir() else 'not a plain file'}")
        # The user never named the JSON's path, so only an earlier audit there may be replaced.
        if beside.exists() and not is_audit_json(beside):
            raise OhaeError(f"the audit would overwrite {beside}, which is not an audit: choose another --output")
        tempfile.TemporaryFile(dir=next(folder for folder in page.absolute().parents if folder.exists())).close()
    except OSError as error:
        raise OhaeError(f"cannot write {page}: {error.strerror}") from None
    return beside
