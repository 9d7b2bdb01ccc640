"""From one trained variant to a calibrated model: its encoder alone, or blended with an n-gram model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ohae.corpora.records import Record
from ohae.evaluation.suite import Suite
from ohae.files import copy_folder, read_json
from ohae.models.combined import Combination, save_combined
from ohae.models.saved import set_outputs
from ohae.models.scores import Scores
from ohae.pipeline import layout, params
from ohae.pipeline.blend_member import fit_ngram_member
from ohae.pipeline.fitting import fit_variant
from ohae.pipeline.recipes import augmentation_rows, recipe_rows, resources, write_training_inputs
from ohae.pipeline.release_rule import WEIGHTED_SUM, SetScores, best_share, calibrated_as_released, rule_terms
from ohae.pipeline.release_scores import ENCODER, NGRAM, blended
from ohae.pipeline.release_settings import ReleaseSettings
from ohae.pipeline.scoring import saved_model
from ohae.pipeline.suites import load_suite
from ohae.training.mitigation import Resources


@dataclass(frozen=True)
class Released:
    ngram_share: float
    terms: dict[float, dict[str, float]]
    """The rule's, by the n-gram model's share."""
    scores: SetScores
    encoder_scores: SetScores
    """Both are calibrated, and on the valid sets."""
    rows: Sequence[Record]
    """All that it learnt from."""


def release_model(
    encoder: Path,
    rows: Sequence[Record],
    resources: Callable[[], Resources],
    valid: Suite,
    scores: SetScores,
    settings: ReleaseSettings,
    folder: Path,
) -> Released:
    """`scores` are those of the saved model `encoder` on `valid`, and `rows` are what it was trained on."""
    alone = calibrated_as_released(valid, scores, settings)
    outputs = alone[valid.reference].outputs
    terms: dict[float, dict[str, float]] = {0: rule_terms(valid, [alone], settings)}
    if settings.blend.shares:
        ngram, every_row = fit_ngram_member(rows, list(outputs), settings.blend, resources)
        members = {name: {ENCODER: alone[name], NGRAM: Scores.of(ngram, s.records)} for name, s in valid.sets.items()}
        blends = {share: _combinations(alone[valid.reference], share) for share in settings.blend.shares}
        by_share = {share: {name: blended(blends[share], m) for name, m in members.items()} for share in blends}
        terms |= {share: rule_terms(valid, [by_share[share]], settings) for share in blends}
    share = best_share({share: found[WEIGHTED_SUM] for share, found in terms.items()}, settings.blend)
    if not share:
        copy_folder(encoder, folder)
        set_outputs(folder, outputs)
        return Released(0, terms, alone, alone, rows)

    joint = calibrated_as_released(valid, by_share[share], settings)
    with TemporaryDirectory() as saved:
        copy_folder(encoder, Path(saved, ENCODER))
        set_outputs(Path(saved, ENCODER), outputs)
        ngram.save(Path(saved, NGRAM))
        save_combined(folder, blends[share], Path(saved))
    set_outputs(folder, joint[valid.reference].outputs)
    return Released(share, terms, joint, alone, every_row)


def release_trial(folder: Path, seed: int, domains: Sequence[str]) -> None:
    """Make the release again in `folder`, with this seed and no text from any other domain."""
    name, valid = read_json(layout.RELEASE_CHOICE)["variant"], load_suite("valid", domains)
    variant, shared = params.VARIANTS.entry(name), params.TRAIN.read()
    rows = recipe_rows(variant, augmentation_rows(variant.augment), domains)
    inputs, trained = folder.with_name("inputs"), folder.with_name("encoder")
    write_training_inputs(inputs, rows, variant.outputs, variant.training(shared), layout.variant_code(name))
    fit_variant(inputs, variant, shared, seed, trained)
    score = saved_model(encoder := layout.trained_model(trained))
    scores = {set_name: score(each.records) for set_name, each in valid.sets.items()}
    release_model(encoder, rows, lambda: resources(domains), valid, scores, params.RELEASE.read(), folder)


def _combinations(encoder: Scores, share: float) -> list[Combination]:
    """The encoder's slope puts its margins on a scale like the n-gram model's."""
    return [
        Combination(task=name, rule="logits", weights={ENCODER: output.slope * (1 - share), NGRAM: share})
        for name, output in encoder.outputs.items()
    ]
