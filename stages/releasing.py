"""From one trained variant to a calibrated model: its encoder alone, or blended with n-grams fitted on its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from common import params
from ohae.corpora.records import Record
from ohae.corpora.tasks import BINARY, CLASSES
from ohae.evaluation.release import Decision, ReleaseSettings, best_share, blended, decide, merits
from ohae.evaluation.suite import Margins, Suite
from ohae.models.combined import Combination, save_combined
from ohae.models.encoder import EncoderClassifier
from ohae.models.ngram import NgramClassifier
from ohae.models.settings import NgramSettings

ENCODER = "encoder"
"""A blend's member that is a calibrated model by itself, and exports."""


@dataclass(frozen=True)
class Released:
    ngram_share: float
    threshold: float
    merits: dict[float, dict[str, float]]
    """By the n-gram model's share."""
    margins: Margins
    encoder_margins: Margins
    """Both are on the valid sets, and flag from 0 up."""


def release(encoder: EncoderClassifier, rows: Sequence[Record], valid: Suite, raw: Margins, folder: Path) -> Released:
    """`raw` are the encoder's margins on `valid`. The encoder is calibrated in place."""
    settings = params("release", ReleaseSettings)
    alone = decide(valid, raw, settings)
    encoder.network.rescale(alone.slope, alone.intercept)
    ngram = NgramClassifier.fit([row for row in rows if BINARY in row.tags], [BINARY], params("ngram", NgramSettings))
    parts = alone.calibrated(raw), valid.margins_of(ngram)
    tried = {share: merits(valid, [blended(*parts, share)], settings) for share in (0, *settings.blend.shares)}
    share = best_share({share: found["merit"] for share, found in tried.items()}, settings.blend)
    if not share:
        encoder.save(folder, alone.threshold)
        return Released(0, alone.threshold, tried, alone.margins(raw), alone.margins(raw))

    blend = blended(*parts, share)
    joint = decide(valid, blend, settings)
    with TemporaryDirectory() as members:
        encoder.save(Path(members, ENCODER), alone.threshold)
        ngram.save(Path(members, "ngram"))
        save_combined(folder, _combination(share, joint), CLASSES[BINARY], Path(members), joint.threshold)
    return Released(share, joint.threshold, tried, joint.margins(blend), alone.margins(raw))


def _combination(share: float, decision: Decision) -> Combination:
    weights = {ENCODER: decision.slope * (1 - share), "ngram": decision.slope * share}
    return Combination(task=BINARY, rule="logits", weights=weights, offsets=(0, decision.intercept))
