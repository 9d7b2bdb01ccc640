"""Instance weights (Zhang et al., 2020), under which a row's keywords and length say nothing about its class."""

import numpy as np
from pydantic import Field

from ohae.corpora.records import Record
from ohae.outputs import HATE
from ohae.settings import Name
from ohae.training.mitigation import Mitigation, Resources

_FOLDS = 5


class Reweigh(Mitigation):
    keywords: Name
    most: float = Field(default=10, gt=1)
    """A cap on each weight, since the estimate for a rare keyword is noisy."""

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import cross_val_predict

        terms, matcher = resources.keywords.lists[self.keywords], resources.keywords.matcher()
        labelled = [record for record in records if HATE in record.labels]
        labels = np.array([record.labels[HATE] for record in labelled], dtype=np.int64)
        clues = [[len(record.text), *np.isin(terms, matcher.keywords_in(record.text))] for record in labelled]
        forest = RandomForestClassifier(min_samples_leaf=5, max_features=None, random_state=rng.integers(2**31))
        expected = cross_val_predict(forest, clues, labels, cv=_FOLDS, method="predict_proba")
        prior = (np.bincount(labels) / len(labels))[labels]
        weights = prior / np.maximum(expected[np.arange(len(labels)), labels], prior / self.most)
        scaled = iter((weights / weights.mean()).round(4).tolist())
        return [record.tagged(weight=next(scaled)) if HATE in record.labels else record for record in records]
