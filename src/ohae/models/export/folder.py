"""What may be exported, and writing it without touching a user's files."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np
from pydantic import ValidationError

from ohae.errors import OhaeError
from ohae.files import check_output_folder
from ohae.models.binary import Regrouped
from ohae.models.detector import open_detector
from ohae.models.export.card import read_card
from ohae.models.export.kinds import names_written, write_export
from ohae.models.exported import KIND, MEMBERS, Blend, ExportedClassifier, members_of
from ohae.models.protocol import Classifier
from ohae.models.saved import MANIFEST, read_manifest

_NEEDS_NO_EXPORT = {"hashed": "a hashed model", KIND: "an export already"}
# A long text, loose jamo, capitals and a hidden span.
_CHECKED = ["우리 가족은 주말마다 공원에 갑니다 " * 50, "ㅋㅋ 오늘 TV 봤어?", "친구와 영화를 봤다"]
_HIDDEN = [[], [], [(4, 7)]]
_TOLERANCE = 1e-3


def export_model(
    saved: Path, target: Path, hate_labels: Sequence[str] | None = None, task: str | None = None
) -> list[str]:
    """Returns the names of the files and folders written."""
    _check_exportable(saved)
    names = names_written(read_manifest(saved))
    check_output_folder(target)
    if taken := [name for name in names if os.path.lexists(target / name)]:
        raise OhaeError(f"{target} already has {', '.join(taken)}, and nothing is overwritten: choose another folder")
    read_card(saved)
    outputs = cast(Regrouped, open_detector(saved, hate_labels, task).classifier)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        write_export(saved, outputs, scratch, [head.task for head in outputs.heads.values()])
        _check_scores(saved, outputs.model, ExportedClassifier.load(scratch, read_manifest(scratch)))
        names = [name for name in names if (scratch / name).exists()]
        _copy_new(scratch, target, names)
    return names


def _check_exportable(saved: Path) -> None:
    if not (saved / MANIFEST).is_file():
        raise OhaeError(f"cannot export {saved}: it is not a saved ohae model, as it has no {MANIFEST}")
    if what := _NEEDS_NO_EXPORT.get(read_manifest(saved).kind):
        raise OhaeError(f"{saved} needs no export: it is {what}, which runs without PyTorch as it is")
    if obstacle := _obstacle(saved):
        members = sorted(path.parent for path in saved.glob(f"{MEMBERS}/*/{MANIFEST}"))
        able = [str(member) for member in members if not _obstacle(member) and read_manifest(member).kind != "hashed"]
        hint = f". Its member {' or '.join(able)} exports" if able else ""
        raise OhaeError(f"cannot export {saved}: it {obstacle}{hint}")


def _obstacle(saved: Path) -> str | None:
    manifest = read_manifest(saved)
    if manifest.kind in ("encoder", "ngram", "hashed"):
        return None
    if manifest.kind != "combined":
        return "has XGBoost trees for a head" if manifest.kind == "boosted" else f"is of the kind {manifest.kind!r}"
    try:
        members = members_of([Blend.model_validate(stored) for stored in manifest.combinations])
    except ValidationError:
        return "is an ensemble that is not a plain blend of logits"
    obstacles = ((name, _obstacle(saved / MEMBERS / name)) for name in members)
    return next((f"has a member, {name}, that {obstacle}" for name, obstacle in obstacles if obstacle), None)


def _check_scores(saved: Path, source: Classifier, export: Classifier) -> None:
    expected = source.logits(_CHECKED, _HIDDEN)
    for task, logits in export.logits(_CHECKED, _HIDDEN).items():
        if not np.allclose(logits, expected[task], rtol=_TOLERANCE, atol=_TOLERANCE):
            raise OhaeError(f"cannot export {saved}: the export would give other scores")


def _copy_new(source: Path, target: Path, names: Sequence[str]) -> None:
    """Copy everything or nothing."""
    target.mkdir(parents=True, exist_ok=True)
    made = []
    try:
        for name in names:
            if (source / name).is_dir():
                (target / name).mkdir()
                made.append(target / name)
                shutil.copytree(source / name, target / name, dirs_exist_ok=True)
            else:
                with (source / name).open("rb") as original, (target / name).open("xb") as copy:
                    made.append(target / name)
                    shutil.copyfileobj(original, copy)
    except BaseException:
        for path in made:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        raise
