"""Comments of both classes between harmless comments, so that friendly words do not outweigh an attack."""

from dataclasses import replace

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from ohae.corpora.records import Record
from ohae.corpora.uses import SENTIMENT
from ohae.outputs import HATE, TOXIC
from ohae.text.styles import set_between
from ohae.training.mitigation import Mitigation, Resources


class Pad(Mitigation):
    amount: NonNegativeInt
    """How many padded copies to add of hateful rows, and as many of the others."""
    longest: PositiveInt = 50
    """Of a row that is padded, and of each comment that pads it."""

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        short = [record for record in records if len(record.text) <= self.longest]
        harmless = [r for r in short if r.labels.get(TOXIC) is False and not any(r.labels.values())]
        # The friendliest comments are those that a model most wants to believe.
        friendly = [r.text for r in harmless if r.tag(SENTIMENT) == "positive"] or [r.text for r in harmless]
        added = []
        for is_hate in (True, False) if friendly else ():
            offered = [record for record in short if record.labels and record.labels.get(HATE, False) is is_hate]
            for index in rng.integers(len(offered), size=min(self.amount, 2 * len(offered))) if offered else ():
                one, two = (friendly[i] for i in rng.integers(len(friendly), size=2))
                sides = [(one, ""), ("", one), (one, two), ("", f"{one} {two}"), (f"{one} {two}", "")][rng.integers(5)]
                added.append(replace(offered[index], text=set_between(offered[index].text, *sides)).tagged(once=True))
        return records + added
