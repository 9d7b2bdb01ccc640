"""A copy of a saved model that carries one site's thresholds and phrase lists."""

from pathlib import Path

from ohae.errors import OhaeError
from ohae.files import check_new_folder, copy_folder, creating_folder
from ohae.models.card import add_section
from ohae.models.detector import Detector
from ohae.models.saved import set_outputs, update_manifest
from ohae.moderate.site_thresholds import Calibration


def check_site_model(detector: Detector, output: Path) -> None:
    """Refuse, before any scoring, a model or a folder that cannot take the result."""
    if detector.folder is None:
        raise OhaeError(
            f"{detector.name} is not a saved ohae model, so it cannot store a threshold: "
            "name no output folder, and give the printed threshold to `predict`"
        )
    if output.resolve().is_relative_to(detector.folder):
        raise OhaeError(f"{output} is the model's own folder, or inside it: choose another")
    check_new_folder(output)


def write_site_model(detector: Detector, calibration: Calibration, output: Path) -> None:
    """The folder appears whole or not at all."""
    assert detector.folder
    with creating_folder(output) as copy:
        copy_folder(detector.folder, copy)
        outputs = {name: detector.settings[name].at(each) for name, each in calibration.thresholds.items()}
        if calibration.review:
            levels = {"review_threshold": calibration.review.threshold, "hide_threshold": calibration.threshold}
            outputs[calibration.output] = outputs[calibration.output].model_copy(update=levels)
        set_outputs(copy, outputs)
        update_manifest(copy, allow=detector.lists.allow, block=detector.lists.block)
        opening = "`ohae calibrate` set the thresholds in `ohae.json`, which replace any that are given above."
        add_section(copy, "Thresholds for one site", f"{opening}\n\n```text\n{calibration.summary()}\n```\n")
