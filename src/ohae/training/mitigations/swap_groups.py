"""Real comments of both classes with their group swapped for another, so that what is said decides, and not of whom."""

import re

import numpy as np
from pydantic import NonNegativeInt

from ohae.corpora import written
from ohae.corpora.records import Record
from ohae.outputs import HATE, TARGETS, TOXIC, with_implied
from ohae.text.particles import replace_noun
from ohae.training.mitigation import Mitigation, Resources

# A name counts only as a whole word, with at most a plural and a particle after it.
_ENDING = r"(?=들|[은는이가을를도만]?(?:\s|$))"


class SwapGroups(Mitigation):
    amount: NonNegativeInt
    """Of each class."""

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        terms = [t for t in written.terms() if not (t.is_slur or resources.keywords.names_unseen(t.text))]
        names = re.compile(rf"(?<!\S)(?:{'|'.join(re.escape(term.text) for term in terms)}){_ENDING}")
        added = []
        for is_hate in (True, False):
            offered = [
                (record, found[0].span())
                for record in records
                if record.labels.get(HATE) is is_hate and record.labels.get(TOXIC, is_hate) is is_hate
                if record.source != written.SOURCE and len(found := list(names.finditer(record.text))) == 1
            ]
            for index in rng.integers(len(offered), size=min(self.amount, 2 * len(offered))) if offered else ():
                (record, span), term = offered[index], terms[rng.integers(len(terms))]
                labels = with_implied(
                    {HATE: is_hate, TOXIC: is_hate} | {t: is_hate and t == term.target for t in TARGETS}
                )
                swapped = Record(
                    record.source, record.document, replace_noun(record.text, span, term.text), record.tags
                )
                added.append(swapped.untagged("grade").labelled(**labels).tagged(once=True))
        return records + added
