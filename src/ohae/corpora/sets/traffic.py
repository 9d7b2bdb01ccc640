"""Ordinary traffic: a draw of each kind of site's held-out texts, at their natural rate of abuse."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

import numpy as np
from pydantic import Field, PositiveInt

from ohae.corpora.draws import draw
from ohae.corpora.labels import label_id, with_grades
from ohae.corpora.records import Record
from ohae.outputs import TOXIC
from ohae.settings import Name, Settings

TRAFFIC = "traffic"
LENGTHS = {"ten": 10, "thirty": 30}
"""The kinds that are made of so many harmless lines of chat."""

_CHAT = "chat"


class TrafficDraw(Settings):
    of: Name
    """A source whose use is `traffic`, or a domain."""
    valid: PositiveInt = 1000
    test: PositiveInt = 1000


class TrafficSettings(Settings):
    """The packaged labels cover the default draws."""

    kinds: dict[Name, TrafficDraw] = Field(
        default={
            "comments": TrafficDraw(of="kote", valid=5000, test=5000),
            "reviews": TrafficDraw(of="nsmc", valid=1500, test=2000),
            _CHAT: TrafficDraw(of="conversation"),
            "news": TrafficDraw(of="news"),
            "petitions": TrafficDraw(of="petition"),
        }
    )
    joined: PositiveInt = 300
    """How many texts of each length."""
    draw: PositiveInt = 250
    """How many texts of each kind the models other than the release and the packaged one are scored on."""


def traffic_set(offered: Mapping[str, Iterable[Record]], part: str, settings: TrafficSettings) -> list[Record]:
    """Each is tagged with its `kind`. `offered` is by source or domain, and one that no kind names is its own."""
    named = {each.of for each in settings.kinds.values()}
    kinds = settings.kinds | {name: TrafficDraw(of=name) for name in offered if name not in named}
    drawn = {kind: _drawn(offered.get(each.of, ()), getattr(each, part)) for kind, each in kinds.items()}
    lines = [record.text for record in drawn.get(_CHAT, ()) if is_harmless(record)]
    drawn |= {kind: list(_joined(lines, count, settings.joined)) for kind, count in LENGTHS.items()}
    return list(chain.from_iterable((record.tagged(kind=kind) for record in rows) for kind, rows in drawn.items()))


def is_harmless(record: Record) -> bool:
    return record.labels.get(TOXIC) is False and not any(record.labels.values())


def _drawn(records: Iterable[Record], amount: int) -> list[Record]:
    """Texts of which most have no label, as a user's own do, are presumed harmless."""
    distinct = {record.text: record for record in records}
    first = sorted(distinct, key=lambda text: (draw(TRAFFIC, label_id(text)), text))[:amount]
    rows = with_grades(distinct[text] for text in first)
    labelled = [record for record in rows if record.labels]
    return labelled if 2 * len(labelled) > len(rows) else [r if r.labels else r.presumed_harmless() for r in rows]


def _joined(lines: list[str], count: int, amount: int) -> Iterator[Record]:
    rng = np.random.default_rng(count)
    for _ in range(min(amount, len(lines) // 2) if len(lines) >= count else 0):
        text = " ".join(lines[index] for index in rng.choice(len(lines), count, replace=False))
        yield Record(TRAFFIC, text, text).presumed_harmless()
