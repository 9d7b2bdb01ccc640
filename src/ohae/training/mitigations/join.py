"""Harmless texts joined together, so that words which are harmless apart stay so side by side."""

import numpy as np
from pydantic import NonNegativeInt, PositiveFloat

from ohae.corpora import written
from ohae.corpora.records import Record
from ohae.outputs import TOXIC
from ohae.training.mitigation import Mitigation, Resources

_LONGEST, _FEWEST, _MOST = 40, 2, 5


class Join(Mitigation):
    amount: NonNegativeInt
    weight: PositiveFloat = 0.5

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        harmless = (r.text for r in records if r.labels.get(TOXIC) is False and not any(r.labels.values()))
        texts = [text for text in harmless if len(text) <= _LONGEST]
        sizes = rng.integers(_FEWEST, _MOST + 1, size=min(self.amount, len(texts)))
        joined = (" ".join(texts[index] for index in rng.integers(len(texts), size=size)) for size in sizes)
        return records + [Record(written.SOURCE, t, t).presumed_harmless().tagged(weight=self.weight) for t in joined]
