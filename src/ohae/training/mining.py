"""Hard negatives: presumably harmless sentences that a model flags only because of a keyword."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pydantic import Field
from scipy.special import expit

from ohae.corpora.records import Record
from ohae.models.loading import load_scorer
from ohae.outputs import HATE
from ohae.settings import Settings
from ohae.text.keywords import KeywordMatcher

MINED = "mined"
"""The augmentation set that they form."""

_opened = cache(load_scorer)


class MiningSettings(Settings):
    flagged_from: float = Field(ge=0, le=1)
    harmless_below: float = Field(ge=0, le=1)
    """The score with its keywords hidden. No one has read the pool, and this keeps much of its hate out."""


def hard_negatives(
    model: Path, matcher: KeywordMatcher, settings: MiningSettings, pool: Sequence[Record]
) -> list[Record]:
    found = [(record, spans) for record in pool if (spans := [match.span for match in matcher.find(record.text)])]
    texts = [record.text for record, _ in found]
    scorer = _opened(model)
    whole, hidden = (
        expit(scorer.margins(texts, occluded)[:, scorer.outputs.index(HATE)])
        for occluded in (None, [spans for _, spans in found])
    )
    return [
        record.tagged(pool=MINED, score=round(float(score), 4))
        for (record, _), score, without in zip(found, whole, hidden, strict=True)
        if score >= settings.flagged_from and without < settings.harmless_below
    ]
