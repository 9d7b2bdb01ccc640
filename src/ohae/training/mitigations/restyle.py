"""Putting each style in both classes, so that no ending, full stop or length comes to mean harmless."""

from dataclasses import replace

import numpy as np
from pydantic import Field

from ohae.corpora.records import Record
from ohae.text.styles import set_between, with_ending
from ohae.training.mitigation import Mitigation, Resources

_LONGEST_NEIGHBOUR = 50


class Restyle(Mitigation):
    endings: tuple[str, ...] = Field(min_length=1)
    ending_share: float = Field(ge=0, le=1)
    """Of the rows, whatever their class, that get one of the endings."""
    inside_share: float = Field(ge=0, le=1)
    """Of the rows that are set after, before or between sentences of the domains' pools."""

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        pools = [[r.text for r in pool if len(r.text) <= _LONGEST_NEIGHBOUR] for pool in resources.domains.values()]
        pools = [pool for pool in pools if pool]

        def restyled(text: str) -> str:
            if rng.random() < self.ending_share:
                text = with_ending(text, self.endings[rng.integers(len(self.endings))])
            if pools and rng.random() < self.inside_share:
                pool = pools[rng.integers(len(pools))]
                before, after = (pool[index] for index in rng.integers(len(pool), size=2))
                text = set_between(text, *[(before, ""), ("", after), (before, after)][rng.integers(3)])
            return text

        return [replace(record, text=restyled(record.text)) for record in records]
