"""Calibrate the packaged model on the valid sets, set its thresholds, and give it its card."""

from ohae.files import copy_folder, read_json
from ohae.models.card import Provenance, write_card
from ohae.models.saved import set_outputs
from ohae.pipeline import layout, params
from ohae.pipeline.releasing import PACKAGED_METHOD, calibrated_scores, card_figures
from ohae.pipeline.stage import run
from ohae.pipeline.suites import load_suite


def main() -> None:
    settings, valid = params.RELEASE.read(), load_suite("valid", whole=True)
    copy_folder(layout.trained_model(layout.TRAINED_PACKAGED), layout.PACKAGED)
    scores = calibrated_scores(layout.PACKAGED, valid, settings)
    set_outputs(layout.PACKAGED, scores[valid.reference].outputs)
    data, figures = Provenance(**read_json(layout.PACKAGED_PROVENANCE)), card_figures(valid, scores)
    write_card(layout.PACKAGED, PACKAGED_METHOD, data, figures, settings.calibration != "none")


if __name__ == "__main__":
    run(main)
