"""More labelled corpora. A row teaches only the outputs that its corpus labels."""

from collections import defaultdict

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveFloat

from ohae.corpora.records import Record
from ohae.corpora.uses import SUPPLEMENTARY
from ohae.settings import Name
from ohae.training.mitigation import Mitigation, Resources


class Supplement(Mitigation):
    most: dict[Name, NonNegativeInt] = Field(default_factory=dict)
    """By corpus, where not all of its rows are wanted."""
    weights: dict[Name, PositiveFloat] = Field(default_factory=dict)
    """By corpus, where its labels should count for less or more than 1."""
    once: tuple[Name, ...] = ()
    """The corpora whose rows are seen in one epoch only."""

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        by_corpus = defaultdict(list)
        for record in resources.corpora.get(SUPPLEMENTARY, ()):
            by_corpus[record.source].append(record)
        return records + [
            offered[index].tagged(weight=self.weights.get(name, 1), once=name in self.once)
            for name, offered in by_corpus.items()
            for index in rng.permutation(len(offered))[: self.most.get(name)]
        ]
