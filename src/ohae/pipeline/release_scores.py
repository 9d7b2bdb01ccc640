"""A saved release's scores, from logits that its encoder has already given."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ohae.corpora.records import Record
from ohae.models.combined import Combination
from ohae.models.heads import log_odds_of, two_logits
from ohae.models.loading import load_scorer
from ohae.models.saved import read_manifest
from ohae.models.scores import Scores

ENCODER, NGRAM = "encoder", "ngram"
"""A blend's members. The encoder is a calibrated model by itself."""


def release_scorer(folder: Path) -> Callable[[Sequence[Record], Scores], Scores]:
    """The result takes records and the encoder's scores on them."""
    manifest = read_manifest(folder)
    combinations = [Combination.model_validate(stored) for stored in manifest.combinations]
    ngram = load_scorer(folder / "members" / NGRAM) if combinations else None

    def score(records: Sequence[Record], of_encoder: Scores) -> Scores:
        joint = blended(combinations, {ENCODER: of_encoder, NGRAM: Scores.of(ngram, records)}) if ngram else of_encoder
        return replace(joint, calibration=manifest.outputs)

    return score


def blended(combinations: Sequence[Combination], members: dict[str, Scores]) -> Scores:
    logits = {name: {o: two_logits(each) for o, each in scores.logits.items()} for name, scores in members.items()}
    return Scores(members[ENCODER].rows, {each.task: log_odds_of(each.logits(logits), [1]) for each in combinations})
