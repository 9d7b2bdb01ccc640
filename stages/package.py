"""Calibrate the distilled model on the valid sets, and give it its card."""

from ohae.corpora.records import read_records
from ohae.files import copy_folder
from ohae.models.card import write_card
from ohae.models.loading import load_scorer
from ohae.models.saved import set_outputs
from ohae.models.scores import Scores
from ohae.pipeline import layout, params
from ohae.pipeline.card_figures import card_figures
from ohae.pipeline.cards import provenance
from ohae.pipeline.release_rule import calibrated_as_released
from ohae.pipeline.stage import run
from ohae.pipeline.suites import load_suite

_METHOD = (
    "The packaged model: a small network over hashed jamo n-grams, distilled from the release. It holds no text. "
    "Its weights are shared under CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/), "
    "the licence of most of its data, as far as the terms below allow."
)


def main() -> None:
    settings, valid, student = params.RELEASE.read(), load_suite("valid"), load_scorer(layout.STUDENT)
    raw = {name: Scores.of(student, each.records) for name, each in valid.sets.items()}
    scores = calibrated_as_released(valid, raw, settings)
    copy_folder(layout.STUDENT, layout.PACKAGED)
    set_outputs(layout.PACKAGED, scores[valid.reference].outputs)
    data = provenance(read_records(layout.DISTILLATION_TEXTS) + read_records(layout.DISTILLATION_HARMLESS))
    write_card(layout.PACKAGED, _METHOD, data, card_figures(valid, scores), settings.calibration != "none")


if __name__ == "__main__":
    run(main)
