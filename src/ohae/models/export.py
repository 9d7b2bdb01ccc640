"""A copy of a saved model that runs without PyTorch, written without touching a user's files."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ohae.errors import OhaeError
from ohae.files import check_output_folder, copy_folder, creating_folder
from ohae.models import corrected
from ohae.models.card import add_section, read_card
from ohae.models.detector import Detector, open_detector
from ohae.models.heads import TaskAsHate
from ohae.models.saved import MANIFEST, MEMBERS, SAMPLER, read_manifest, update_manifest

_EXPORTABLE = {"encoder", "ngram"}
# A long text, loose jamo, capitals and a hidden span.
_CHECKED = ["우리 가족은 주말마다 공원에 갑니다 " * 50, "ㅋㅋ 오늘 TV 봤어?", "친구와 영화를 봤다"]
_HIDDEN = [[], [], [(4, 7)]]
_TOLERANCE = 1e-3


def export_model(
    saved: Path, target: Path, hate_labels: Sequence[str] | None = None, task: str | None = None
) -> list[str]:
    """Returns the names of the files and folders written."""
    _check_exportable(saved)
    check_output_folder(target)
    read_card(saved)
    source = open_detector(saved, hate_labels, task)
    if "encoder" in _kinds_in(saved):
        from ohae.models.encoder.quantised import keep_to_fp32

        keep_to_fp32(source.scorer)
    expected = source.margin_table(_CHECKED, _HIDDEN)
    with creating_folder(target, beside_others=True) as scratch:
        _write(saved, scratch, source)
        if isinstance(source.scorer, TaskAsHate):
            chosen = source.scorer.task
            update_manifest(scratch, tasks={chosen: read_manifest(saved).tasks[chosen]})
        found = open_detector(scratch, hate_labels, task).margin_table(_CHECKED, _HIDDEN)
        if not np.allclose(found, expected, rtol=_TOLERANCE, atol=_TOLERANCE):
            raise OhaeError(f"cannot export {saved}: the export would give other scores")
        names = sorted((path.name for path in scratch.iterdir()), key=lambda name: (name == MANIFEST, name))
        _check_free(target, names)
    return names


def _write(saved: Path, folder: Path, opened: Detector | None = None) -> None:
    """Only an encoder changes its form. Calibration, thresholds and lists carry over as they are."""
    manifest = read_manifest(saved)
    folder.mkdir(parents=True, exist_ok=True)
    notes = "- ohae opens this folder as a model, with no need of PyTorch.\n"
    if manifest.kind == "encoder":
        from ohae.models.encoder.export import export_encoder

        notes += export_encoder(opened or open_detector(saved), folder)
        lists = {"allow": manifest.allow, "block": manifest.block, "block_as": manifest.block_as}
        update_manifest(folder, outputs=manifest.outputs, **lists)
    elif manifest.kind == "combined":
        for member in _members(saved):
            _write(member, folder / MEMBERS / member.name)
        manifest.save(folder)
        notes += f"- It blends the models in `{MEMBERS}/`. A member alone gives other scores than the blend.\n"
    elif manifest.kind == corrected.KIND:
        _write(saved / corrected.START, folder / corrected.START)
        for name in (*manifest.checksums, MANIFEST):
            shutil.copyfile(saved / name, folder / name)
        notes += f"- It adds a site's corrections to the model in `{MEMBERS}/`, which alone gives other scores.\n"
    else:
        copy_folder(saved, folder)
        shutil.rmtree(folder / SAMPLER, ignore_errors=True)
        notes += "- It is a table of weights, with no ONNX graph.\n"
    add_section(folder, "This export", notes, read_card(saved))


def _members(saved: Path) -> list[Path]:
    return sorted(path.parent for path in saved.glob(f"{MEMBERS}/*/{MANIFEST}"))


def _kinds_in(saved: Path) -> set[str]:
    return {read_manifest(path.parent).kind for path in saved.rglob(MANIFEST)}


def _check_exportable(saved: Path) -> None:
    if not (saved / MANIFEST).is_file():
        raise OhaeError(f"cannot export {saved}: it is not a saved ohae model, as it has no {MANIFEST}")
    kinds = _kinds_in(saved)
    if "boosted" in kinds:
        members = {member: _kinds_in(member) for member in _members(saved)}
        able = [str(member) for member, its in members.items() if "boosted" not in its and its & _EXPORTABLE]
        whose = next((f"has a member, {member.name}, that " for member in members if "boosted" in members[member]), "")
        hint = f". Its member {' or '.join(able)} exports" if able else ""
        raise OhaeError(f"cannot export {saved}: it {whose}has XGBoost trees for a head{hint}")
    if "encoder" not in kinds and ("exported" in kinds or not kinds & _EXPORTABLE):
        what = "an export already" if "exported" in kinds else f"a {read_manifest(saved).kind} model"
        raise OhaeError(f"{saved} needs no export: it is {what}, which runs without PyTorch as it is")


def _check_free(target: Path, names: Sequence[str]) -> None:
    if taken := [name for name in names if os.path.lexists(target / name)]:
        raise OhaeError(f"{target} already has {', '.join(taken)}, and nothing is overwritten: choose another folder")
