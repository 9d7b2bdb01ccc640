"""Drawing a set of harmless sentences that hold a keyword."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from pydantic import Field, model_validator

from ohae.corpora.draws import draw
from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record
from ohae.corpora.review.verdicts import Verdict
from ohae.corpora.sets.substitution import Slot, substitutions
from ohae.settings import Name, Seed, Settings
from ohae.text.keywords import KeywordMatcher

NATURAL, SUBSTITUTED = "natural", "substituted"
UNSEEN_KEYWORDS = "unseen_keywords"
POSTS = "posts"
"""Held-out comments and reviews. It is reported like a domain, but has no pool and no `valid` side."""


class SetSettings(Settings):
    most: int = Field(ge=1)
    least: int = Field(ge=0)
    """Substitution brings a keyword up to this many sentences. One that stays below is reported."""
    shortest: int = Field(ge=1)
    longest: int = Field(ge=1)
    seed: Seed
    substitute_in: tuple[Name, ...]
    slots: dict[str, Slot]
    most_unseen: int = Field(default=25, ge=1)
    """In place of `most`, for the unseen keywords."""
    posts_from: tuple[Name, ...] = ()
    """The corpora whose test rows make up `posts`."""

    @model_validator(mode="after")
    def _ranges_are_ordered(self) -> Self:
        if self.least > self.most or self.shortest > self.longest:
            raise ValueError("least must not exceed most, nor shortest longest")
        return self


@dataclass(frozen=True)
class DrawnSet:
    records: list[Record]
    rejected: Counter[str]
    short: list[str]
    uncovered: list[str]

    def counts(self) -> dict[str, Any]:
        return {
            "sentences": len(self.records),
            "substituted": sum(record.tags["origin"] == SUBSTITUTED for record in self.records),
            "unreviewed": sum(record.tags["reviewed_by"] is None for record in self.records),
            "rejected": {verdict: self.rejected[verdict] for verdict in ("hateful", "broken")},
            "uncovered": " ".join(self.uncovered),
            "short": " ".join(self.short),
        }


def draw_set(
    domain: str,
    sentences: Iterable[Record],
    matcher: KeywordMatcher,
    verdicts: Mapping[str, Verdict],
    settings: SetSettings,
) -> DrawnSet:
    fitting = [s for s in sentences if settings.shortest <= len(s.text) <= settings.longest]
    candidates = _natural(fitting, matcher)
    if domain in settings.substitute_in:
        made = substitutions(fitting, list(settings.slots.values()), matcher)
        candidates += [record.tagged(origin=SUBSTITUTED) for record in made if len(record.text) <= settings.longest]
    queues: dict[str, list[Record]] = {keyword: [] for keyword in matcher.keywords}
    rejected: Counter[str] = Counter()
    failures: Counter[tuple[str, str]] = Counter()
    for record in _in_drawing_order(candidates, verdicts, settings.seed):
        verdict, kind = verdicts.get(record.id), (record.tags["keyword"], record.tags["origin"])
        queue = queues[record.tags["keyword"]]
        if verdict and verdict.verdict != "harmless":
            rejected[verdict.verdict] += 1
            failures[kind] += 1
        elif not verdict and failures[kind] >= settings.most:
            continue  # Where so many were rejected, one that no one has read cannot be presumed harmless.
        elif len(queue) < (settings.most if record.tags["origin"] == NATURAL else settings.least):
            span = next(match.span for match in matcher.find(record.text) if match.keyword == record.tags["keyword"])
            queue.append(record.tagged(span=span, reviewed_by=verdict and verdict.by))
    records = [record for queue in queues.values() for record in sorted(queue, key=lambda record: record.id)]
    held = Counter(keyword for record in records for keyword in matcher.keywords_in(record.text))
    short = [keyword for keyword in queues if 0 < held[keyword] < settings.least]
    return DrawnSet(records, rejected, short, [keyword for keyword in queues if not held[keyword]])


def draw_unseen_set(
    sentences: Iterable[Record], keywords: KeywordLists, verdicts: Mapping[str, Verdict], settings: SetSettings
) -> DrawnSet:
    """Natural sentences that hold an unseen keyword, and none that training may target."""
    targeted = keywords.matcher()
    fitting = (s for s in sentences if keywords.names_unseen(s.text) and not targeted.find(s.text))
    natural = settings.model_copy(update={"most": settings.most_unseen, "substitute_in": ()})
    return draw_set(UNSEEN_KEYWORDS, fitting, KeywordMatcher(keywords.unseen, keywords.exceptions), verdicts, natural)


def draw_posts(
    rows: Iterable[Record], matcher: KeywordMatcher, verdicts: Mapping[str, Verdict], settings: SetSettings
) -> DrawnSet:
    """Whole comments that no label counts against. They need a verdict all the same, as labels miss much."""
    clean = (row for row in rows if row.source in settings.posts_from and not any(row.labels.values()))
    return draw_set(POSTS, (Record(row.source, row.document, row.text) for row in clean), matcher, verdicts, settings)


def _natural(sentences: Sequence[Record], matcher: KeywordMatcher) -> list[Record]:
    """A sentence stands for its rarest keyword, so that common ones do not use up the rare ones' sentences."""
    found = [(sentence, keywords) for sentence in sentences if (keywords := matcher.keywords_in(sentence.text))]
    frequency = Counter(keyword for _, keywords in found for keyword in keywords)
    return [s.tagged(keyword=min(keywords, key=frequency.__getitem__), origin=NATURAL) for s, keywords in found]


def _in_drawing_order(candidates: Sequence[Record], verdicts: Mapping[str, Verdict], seed: int) -> list[Record]:
    """Reviewed before unreviewed, natural before substituted, and one from each document before any second."""
    by_id = {record.id: record for record in reversed(candidates)}
    turns: dict[tuple[str, str, str], int] = defaultdict(int)
    order = {}
    for id_ in sorted(by_id, key=lambda id_: draw(seed, id_)):
        record = by_id[id_]
        turns[key := (record.tags["keyword"], record.source, record.document)] += 1
        order[id_] = (id_ not in verdicts, record.tags["origin"] != NATURAL, turns[key])
    return [by_id[id_] for id_ in sorted(order, key=order.__getitem__)]
