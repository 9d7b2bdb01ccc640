"""Making a project outside the checkout, and refreshing its pipeline after an upgrade."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ohae.files import read_json, replacing, write_json
from ohae.project.presets import DEFAULT, apply_preset, require_preset
from ohae.project.template import TEMPLATE

_WRITTEN = ".ohae-files.json"
_PIPELINE = ("dvc.yaml", "stages/*.py", "experiments/*/dvc.yaml")
_USERS = ("params.yaml", "params.cpu.yaml", "data/verdicts.tsv", "data/sample/**/*", ".dvcignore", ".gitattributes")
# DVC cannot watch an installed package, so there the stage that hashes the code always runs.
_WATCHED_SOURCE, _ALWAYS = b"deps: [stages, src/ohae]", b"always_changed: true"
_GITIGNORE = "__pycache__/\n/dvc_plots/\n/audit.html\n/audit.json\n/data/*\n!/data/sample/\n!/data/verdicts.tsv\n"
_DVC_CONFIG = "[core]\n    analytics = false\n    check_update = false\n"


@dataclass(frozen=True)
class Outcome:
    written: list[str]
    kept: list[str]
    """Pipeline files that the user has changed, and that differ from this release's."""


def init_project(folder: Path, preset: str = DEFAULT) -> Outcome:
    """Add what is missing, and replace only pipeline files that are still as an earlier call wrote them."""
    require_preset(preset)
    is_new = not (folder / "params.yaml").exists()
    hashes = read_json(folder / _WRITTEN) if (folder / _WRITTEN).is_file() else {}
    outcome = Outcome([], [])
    for name, content in _files(_PIPELINE):
        if name == "dvc.yaml":
            content = content.replace(_WATCHED_SOURCE, _ALWAYS)
        found = _hash((folder / name).read_bytes()) if (folder / name).exists() else None
        if found not in (None, hashes.get(name), _hash(content)):
            outcome.kept.append(name)
            continue
        if found != _hash(content):
            _write(folder / name, content)
            outcome.written.append(name)
        hashes[name] = _hash(content)
    write_json(folder / _WRITTEN, hashes)

    for name, content in [*_files(_USERS), *_settings_files(folder)]:
        if not (folder / name).exists() and (is_new or not name.startswith("params")):
            _write(folder / name, content)
            outcome.written.append(name)
    if is_new:
        apply_preset(folder, preset)
    return outcome


def _files(patterns: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
    for path in sorted(path for pattern in patterns for path in TEMPLATE.glob(pattern) if path.is_file()):
        yield path.relative_to(TEMPLATE).as_posix(), path.read_bytes()


def _settings_files(folder: Path) -> list[tuple[str, bytes]]:
    # DVC refuses to run outside git unless told to. A project that is only inside another's checkout counts as outside.
    config = _DVC_CONFIG if (folder / ".git").exists() else f"{_DVC_CONFIG}    no_scm = true\n"
    files = {".gitignore": _GITIGNORE, ".dvc/config": config, ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n"}
    return [(name, text.encode()) for name, text in files.items()]


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)
