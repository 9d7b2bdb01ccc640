"""Every text of every corpus that may train, with its model-made grade where it has one."""

import re

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat

from ohae.corpora import written
from ohae.corpora.records import Record
from ohae.corpora.uses import GRADED
from ohae.settings import Name
from ohae.training.mitigation import Mitigation, Resources

_HARMLESS = "00"


class Graded(Mitigation):
    """A text with neither a grade nor labels is presumed harmless: those that a model suspected have been graded."""

    weights: dict[Name, NonNegativeFloat] = Field(default_factory=dict)
    """By source. At 0 the source is left out."""
    presumed_weight: NonNegativeFloat = 0.3
    mention_weight: PositiveFloat = 1
    """A factor for the harmless sentences of the domains that name a group, which are the likeliest false alarms."""
    margin: NonNegativeFloat = 0
    """How much further down, in log-odds, the packaged model pushes `hate` on the domains' harmless sentences."""

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        keywords, known = resources.keywords, {record.text for record in records}
        names = [term.text for term in written.terms() if not term.is_slur]
        # A keyword of one syllable is inside too many other words.
        names += [keyword for each in keywords.lists.values() for keyword in each if len(keyword) > 1]
        mention = re.compile("|".join(re.escape(name) for name in names if not keywords.names_unseen(name)))

        def weighed(record: Record) -> Record:
            weight = record.tags.get("weight", 1) * self.weights.get(record.source, 1)
            if not record.labels:
                record, weight = record.graded(_HARMLESS), weight * self.presumed_weight
            if "domain" in record.tags and record.tags.get("grade", "9") < "3" and not any(record.labels.values()):
                record = record.tagged(margin=self.margin)
                weight *= self.mention_weight if mention.search(record.text) else 1
            return record.tagged(weight=weight)

        offered = (record for record in resources.corpora[GRADED] if record.text not in known)
        return [record for record in map(weighed, [*records, *offered]) if record.tags["weight"]]
