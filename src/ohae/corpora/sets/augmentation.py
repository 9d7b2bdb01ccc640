"""Choosing harmless sentences that even out each keyword's classes."""

from collections import Counter
from collections.abc import Iterable

from pydantic import NonNegativeInt

from ohae.corpora.draws import draw
from ohae.corpora.labels import with_grades
from ohae.corpora.records import Record
from ohae.corpora.sets.traffic import is_harmless
from ohae.outputs import HATE
from ohae.settings import Name, Seed, Settings
from ohae.text.keywords import KeywordMatcher
from ohae.text.normalise import fingerprint


class AugmentSettings(Settings):
    pools: dict[Name, NonNegativeInt]
    """How many sentences to take from each."""
    reviews_from: tuple[Name, ...] = ()
    """Sources of traffic whose training rows join the pool `ugt`."""
    seed: Seed


def review_pool(rows: Iterable[Record], settings: AugmentSettings) -> list[Record]:
    """The thesis presumes its reviews harmless, and so do we, unless a label says otherwise."""
    reviews = with_grades(row for row in rows if row.source in settings.reviews_from)
    return [
        Record(row.source, row.document, row.text, {"pool": "ugt"})
        for row in reviews
        if is_harmless(row) or not (row.labels or "grade" in row.tags)
    ]


def hate_excess(records: Iterable[Record], matcher: KeywordMatcher) -> Counter[str]:
    """For each keyword, its hate rows minus its other rows."""
    excess: Counter[str] = Counter()
    for record in records:
        excess.update(dict.fromkeys(matcher.keywords_in(record.text), 1 if record.labels[HATE] else -1))
    return excess


def choose_sentences(
    pool: Iterable[Record], excess: Counter[str], matcher: KeywordMatcher, amount: int, seed: int
) -> list[Record]:
    """Each next sentence goes to the keyword that leans most to hate. A larger amount extends a smaller one."""
    distinct = {fingerprint(record.text): record for record in pool}
    queues: dict[str, list[str]] = {keyword: [] for keyword in matcher.keywords}
    for key in sorted(distinct, key=lambda key: draw(seed, key)):
        for keyword in matcher.keywords_in(distinct[key].text):
            queues[keyword].append(key)
    excess = excess.copy()
    chosen: dict[str, Record] = {}
    while len(chosen) < amount and any(queues.values()):
        key = queues[max((keyword for keyword in queues if queues[keyword]), key=excess.__getitem__)].pop()
        if key not in chosen:
            chosen[key] = distinct[key].presumed_harmless()
            excess.subtract(matcher.keywords_in(distinct[key].text))
    return list(chosen.values())
