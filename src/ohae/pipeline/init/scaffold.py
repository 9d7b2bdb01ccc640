"""Making a project outside the checkout, and refreshing its pipeline after an upgrade."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ohae.files import read_json, replacing, write_json, write_text
from ohae.pipeline.init.presets import BEFORE_UPGRADE, DEFAULT, PRESETS, apply_preset, require_preset, upgrade_params

_PACKAGE = Path(__file__).resolve().parents[2]
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parents[1]
"""The files that a project starts from. A wheel carries them; an editable install uses the checkout's own."""
_WRITTEN, _README = ".ohae-files.json", "README.md"
_PIPELINE = ("dvc.yaml", "stages/*.py", "experiments/*/dvc.yaml")
_USERS = ("params.yaml", "params.cpu.yaml", "data/verdicts.tsv", "data/sample/**/*", ".dvcignore", ".gitattributes")
# A project has no docs folder.
_DOCS_IN_PARAMS = (b"docs/reference/parameters.md explains", b'The page "Parameters" of ohae\'s manual explains')
_GITIGNORE = "__pycache__/\n/dvc_plots/\n/audit.html\n/audit.json\n/data/?*\n"
# DVC reads `/data/*` as the folder itself. It would then overlook data/own.dvc, and remove that folder on checkout.
_IN_DATA = "/data/?*"
_IN_GIT = ("!/data/*.dvc", "!/data/judged/", "!/data/sample/", "!/data/verdicts.tsv")
_DVC_CONFIG = "[core]\n    analytics = false\n    check_update = false\n"


@dataclass(frozen=True)
class Outcome:
    written: list[str]
    kept: list[str]
    """Pipeline files that the user has changed, and that differ from this release's."""
    removed: list[str]
    """Pipeline files of an earlier release that this one no longer has."""


def init_project(folder: Path, preset: str = DEFAULT) -> Outcome:
    """Add what is missing, and replace or remove only pipeline files that are still as an earlier call wrote them."""
    require_preset(preset)
    is_new = not (folder / "params.yaml").exists()
    hashes = read_json(folder / _WRITTEN) if (folder / _WRITTEN).is_file() else {}
    outcome, pipeline = Outcome([], [], []), dict(_files(_PIPELINE, TEMPLATE))
    # Listed from the folder, so that an edited record of hashes can remove nothing else.
    for name, content in list(_files(_PIPELINE, folder)):
        if name not in pipeline and hashes.get(name) == _hash(content):
            (folder / name).unlink()
            outcome.removed.append(name)
    hashes = {name: found for name, found in hashes.items() if name in pipeline}
    for name, content in pipeline.items():
        found = _hash((folder / name).read_bytes()) if (folder / name).exists() else None
        if found not in (None, hashes.get(name), _hash(content)):
            outcome.kept.append(name)
            continue
        if found != _hash(content):
            _write(folder / name, content)
            outcome.written.append(name)
        hashes[name] = _hash(content)
    write_json(folder / _WRITTEN, hashes)

    for name, content in [*_files(_USERS, TEMPLATE), *_settings_files(folder)]:
        if not (folder / name).exists() and (is_new or not name.startswith("params")):
            _write(folder / name, content.replace(*_DOCS_IN_PARAMS) if name == "params.yaml" else content)
            outcome.written.append(name)
    _keep_in_git(folder / ".gitignore")
    if is_new:
        apply_preset(folder, preset)
        if not (folder / _README).exists():
            write_text(folder / _README, _readme(preset))
            outcome.written.append(_README)
    elif upgrade_params(folder):
        outcome.written.extend(["params.yaml", BEFORE_UPGRADE])
    return outcome


def _keep_in_git(gitignore: Path) -> None:
    """Bring an earlier release's rules for data/ up to date."""
    old = gitignore.read_text(encoding="utf-8").splitlines()
    lines = [_IN_DATA if line in ("/data/*", "data/*") else line for line in old]
    if _IN_DATA in lines and (new := lines + [line for line in _IN_GIT if line not in lines]) != old:
        write_text(gitignore, "\n".join([*new, ""]))


def _readme(preset: str) -> str:
    """The opening for the preset, if it has one, and then what every project's README says."""
    opening = PRESETS / f"{preset}.md"
    first = opening.read_text(encoding="utf-8") + "\n" if opening.is_file() else ""
    return Path(__file__).with_name("readme.md").read_text(encoding="utf-8").format(preset=preset, first=first)


def _files(patterns: tuple[str, ...], root: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(path for pattern in patterns for path in root.glob(pattern) if path.is_file()):
        yield path.relative_to(root).as_posix(), path.read_bytes()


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
