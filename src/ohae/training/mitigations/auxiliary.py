"""Auxiliary tasks: the encoder also learns other labels, whose outputs the saved model does not keep."""

import numpy as np
from pydantic import Field, NonNegativeInt, field_validator

from ohae.corpora.records import Record
from ohae.corpora.tasks import BINARY
from ohae.corpora.uses import SENTIMENT
from ohae.training.mitigation import Material, Mitigation


class Auxiliary(Mitigation):
    tags: tuple[str, ...] = Field(min_length=1)
    """A row learns those of them that it has, so a table with one label can still learn the corpus's."""
    extra_rows: NonNegativeInt = 0
    """From the `sentiment` corpus. Each is seen once."""

    @field_validator("tags")
    @classmethod
    def _not_the_main_task(cls, tags: tuple[str, ...]) -> tuple[str, ...]:
        if BINARY in tags:
            raise ValueError(f"{BINARY} is the main task")
        return tags

    def rows(self, records: list[Record], material: Material, rng: np.random.Generator) -> list[Record]:
        offered = [record for record in material.corpora[SENTIMENT] if record.tags.keys() & self.tags]
        extra = [offered[index].tagged(once=True) for index in rng.permutation(len(offered))[: self.extra_rows]]
        return [r.tagged(auxiliary={tag: r.tags[tag] for tag in self.tags if tag in r.tags}) for r in records + extra]
