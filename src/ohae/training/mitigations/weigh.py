"""Weights by corpus, so that the added rows do not outvote the corpus whose labels matter most."""

import numpy as np
from pydantic import PositiveFloat

from ohae.corpora.records import Record
from ohae.settings import Name
from ohae.training.mitigation import Mitigation, Resources


class Weigh(Mitigation):
    sources: dict[Name, PositiveFloat]
    """Each multiplies the weights of the rows so far that come from that corpus."""

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        return [
            r.tagged(weight=r.tags.get("weight", 1) * self.sources[r.source]) if r.source in self.sources else r
            for r in records
        ]
