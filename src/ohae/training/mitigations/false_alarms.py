"""Mining without keywords: the pool sentences that n-grams fitted on the rows so far flag most strongly."""

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from ohae.corpora.records import Record
from ohae.models.settings import NgramSettings
from ohae.outputs import HATE
from ohae.settings import Name
from ohae.training.mitigation import Mitigation, Resources

_QUICK = NgramSettings(shortest=3, longest=5, min_texts=2, inverse_penalty=4, balanced=False, solver="liblinear")


class FalseAlarms(Mitigation):
    amounts: dict[Name, NonNegativeInt]
    """By domain. No one has read the pools, so name only domains that hold next to no hate."""
    among: PositiveInt = 30000
    """How many of each pool's sentences are scored."""
    longest: PositiveInt = 120

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        from ohae.training.ngram import fit_ngram

        model = fit_ngram([record for record in records if HATE in record.labels], [HATE], _QUICK)
        known, added = {record.text for record in records}, []
        for domain, amount in self.amounts.items():
            pool = [
                record
                for record in resources.domains.get(domain, ())
                if len(record.text) <= self.longest
                and record.text not in known
                and not resources.keywords.names_unseen(record.text)
            ]
            scored = [pool[index] for index in rng.permutation(len(pool))[: self.among]]
            margins = model.margins([record.text for record in scored])[:, 0]
            added += [scored[index] for index in np.argsort(-margins, kind="stable")[:amount]]
        return records + [record.presumed_harmless().tagged(once=True) for record in added]
