"""From one trained variant to a calibrated model: its encoder alone, or blended with an n-gram model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ohae.corpora.records import Record
from ohae.evaluation.suite import Suite
from ohae.files import copy_folder
from ohae.models.combined import Combination, save_combined
from ohae.models.saved import set_outputs
from ohae.models.scores import Scores
from ohae.pipeline.blend_member import fit_ngram_member
from ohae.pipeline.release_rule import WEIGHTED_SUM, SetScores, best_share, calibrated_as_released, rule_terms
from ohae.pipeline.release_scores import ENCODER, NGRAM, blended
from ohae.pipeline.release_settings import ReleaseSettings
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


def _combinations(encoder: Scores, share: float) -> list[Combination]:
    """The encoder's slope puts its margins on a scale like the n-gram model's."""
    return [
        Combination(task=name, rule="logits", weights={ENCODER: output.slope * (1 - share), NGRAM: share})
        for name, output in encoder.outputs.items()
    ]
