"""Harmless sentences with a keyword put in place of an everyday noun, for the keywords that a pool lacks."""

import numpy as np
from pydantic import NonNegativeInt

from ohae.corpora.records import Record
from ohae.corpora.sets.substitution import Slot, substitutions
from ohae.settings import Name
from ohae.training.mitigation import Mitigation, Resources


class SwapIn(Mitigation):
    amounts: dict[Name, NonNegativeInt]
    """By domain."""
    slots: dict[Name, Slot]

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        added = []
        for domain, amount in self.amounts.items():
            pool = resources.domains.get(domain, ())
            made = list(substitutions(pool, list(self.slots.values()), resources.keywords.matcher()))
            added += [made[index].presumed_harmless() for index in rng.permutation(len(made))[:amount]]
        return records + added
