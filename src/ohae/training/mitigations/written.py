"""Model-written contrasts: every group is named in attacks and in harmless sentences of the same style and length."""

from itertools import cycle

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveFloat

from ohae.corpora import written
from ohae.corpora.records import Record
from ohae.outputs import HATE
from ohae.settings import Name
from ohae.training.mitigation import Mitigation, Resources


class Written(Mitigation):
    fills: NonNegativeInt
    """How many groups are put into each frame."""
    slur_share: float = Field(default=0.15, ge=0, le=1)
    """Of the attacks that name their group by a slur."""
    copies: NonNegativeInt = 1
    """Of each whole sentence. A later mitigation may reword each copy differently."""
    weights: dict[Name, PositiveFloat] = Field(default_factory=dict)
    """By the name of a file of sentences, or `frames`."""

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        terms = [term for term in written.terms() if not resources.keywords.names_unseen(term.text)]
        shuffled = [terms[index] for index in rng.permutation(len(terms))]
        slurs = cycle(term for term in shuffled if term.is_slur)
        # Each class goes round the names by itself, so that no name leans to either.
        names = {kind: cycle(term for term in shuffled if not term.is_slur) for kind in (HATE, "harmless")}
        added = [r for r in written.sentences() if not resources.keywords.names_unseen(r.text)] * self.copies
        for frame in written.frames() * self.fills:
            takes_slur = frame.kind not in names or (frame.kind == HATE and rng.random() < self.slur_share)
            added.append(frame.filled(next(slurs if takes_slur else names[frame.kind])))
        return records + [r.tagged(once=True, weight=self.weights.get(r.tags["kind"], 1)) for r in added]
