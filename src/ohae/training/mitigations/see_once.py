"""Added sentences are quickly learned, so seeing each in one epoch only saves time and keeps the comments in front."""

import numpy as np
from pydantic import Field

from ohae.corpora.records import Record
from ohae.settings import Name
from ohae.training.mitigation import Mitigation, Resources


class SeeOnce(Mitigation):
    pools: tuple[Name, ...] = Field(min_length=1)

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        return [r.tagged(once=True) if r.tags.get("pool", r.source) in self.pools else r for r in records]
