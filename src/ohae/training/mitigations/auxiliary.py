"""Auxiliary tasks: the encoder also learns other labels, whose outputs the saved model does not keep."""

import numpy as np
from pydantic import Field, NonNegativeInt, field_validator

from ohae.corpora.records import Record
from ohae.corpora.uses import SENTIMENT
from ohae.training.mitigation import Mitigation, Resources


class Auxiliary(Mitigation):
    tags: tuple[str, ...] = Field(min_length=1)
    """A row learns those of them that it has, so a table with one label can still learn the corpus's."""
    extra_rows: NonNegativeInt = 0
    """From the `sentiment` corpus. Each is seen once, and teaches only these tags."""

    @field_validator("tags")
    @classmethod
    def _not_the_main_task(cls, tags: tuple[str, ...]) -> tuple[str, ...]:
        if "labels" in tags:
            raise ValueError("labels is the main task")
        return tags

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        offered = [record for record in resources.corpora.get(SENTIMENT, ()) if record.tags.keys() & self.tags]
        chosen = rng.permutation(len(offered))[: self.extra_rows]
        extra = [offered[index].untagged("labels").tagged(once=True) for index in chosen]
        return [r.tagged(auxiliary={tag: r.tag(tag) for tag in self.tags if tag in r.tags}) for r in records + extra]
