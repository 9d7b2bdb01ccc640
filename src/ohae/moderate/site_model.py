"""A copy of a saved model that carries one site's thresholds and phrase lists."""

import tempfile
from pathlib import Path

from ohae.errors import OhaeError
from ohae.files import check_output_folder, copy_folder, write_text
from ohae.models.binary import Regrouped
from ohae.models.detector import Detector
from ohae.models.saved import read_manifest, set_outputs, update_manifest
from ohae.moderate.site_thresholds import Calibration
from ohae.outputs import output_of

_CARD_HEADING = "\n## Thresholds for one site\n"


def check_site_model(detector: Detector, output: Path, two_levels: bool) -> None:
    """Refuse, before any scoring, a model or a folder that cannot take the result."""
    if detector.folder is None:
        raise OhaeError(
            f"{detector.name} is not a saved ohae model, so it cannot store a threshold: "
            "name no output folder, and give the printed threshold to `predict`"
        )
    if two_levels and not _has_outputs(detector):
        raise OhaeError(
            f"{detector.name} was trained on BEEP!'s tasks and stores one threshold, so it has no review level"
        )
    check_output_folder(output)
    if output.resolve().is_relative_to(detector.folder):
        raise OhaeError(f"{output} is the model's own folder, or inside it: choose another")
    if output.is_dir() and any(output.iterdir()):
        raise OhaeError(f"{output} is not empty: choose a new folder")


def write_site_model(detector: Detector, calibration: Calibration, output: Path) -> None:
    """The folder appears whole or not at all."""
    assert detector.folder
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=output.parent) as scratch:
        copy = Path(scratch, "model")
        copy_folder(detector.folder, copy)
        # An installed package's folders may be read-only, and their copies would be too.
        for folder in [copy, *filter(Path.is_dir, copy.rglob("*"))]:
            folder.chmod(folder.stat().st_mode | 0o700)
        if _has_outputs(detector):
            manifest = read_manifest(copy)
            changes: dict[str, dict[str, float | None]] = {
                o: {"threshold": t} for o, t in calibration.thresholds.items()
            }
            changes[calibration.output]["review_threshold"] = (
                calibration.review.threshold if calibration.review else None
            )
            set_outputs(copy, {name: manifest.output(name).model_copy(update=new) for name, new in changes.items()})
        else:
            update_manifest(copy, threshold=calibration.threshold)
        update_manifest(copy, allow=detector.lists.allow, block=detector.lists.block)
        _add_to_card(copy / "README.md", calibration)
        if output.is_dir():
            output.rmdir()
        copy.rename(output)


def _has_outputs(detector: Detector) -> bool:
    assert isinstance(detector.classifier, Regrouped)
    return output_of(detector.classifier.heads[detector.output].task) is not None


def _add_to_card(path: Path, calibration: Calibration) -> None:
    card = path.read_text(encoding="utf-8", errors="replace").partition(_CARD_HEADING)[0] if path.is_file() else ""
    opening = "`ohae calibrate` set the thresholds in `ohae.json`, which replace any that are given above."
    write_text(path, f"{card}{_CARD_HEADING}\n{opening}\n\n```text\n{calibration.summary()}\n```\n")
