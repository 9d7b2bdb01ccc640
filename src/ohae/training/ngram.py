"""Fitting a logistic regression for each head: on n-grams, and perhaps on another model's scores beside them."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from ohae.corpora.records import Record
from ohae.corpora.tasks import class_indices
from ohae.models.heads import Answers, heads_of
from ohae.models.ngram import NgramScorer, TfIdf, jamo
from ohae.models.protocol import Floats
from ohae.models.settings import NgramSettings


def fit_ngram(records: Sequence[Record], answers: Answers, settings: NgramSettings) -> NgramScorer:
    return fit_beside(records, answers, settings, np.empty((len(records), 0)))[0]


def fit_beside(
    records: Sequence[Record], answers: Answers, settings: NgramSettings, further: Floats, scale: float = 1
) -> tuple[NgramScorer, dict[str, Floats]]:
    """Also returns each head's weights on the `further` features, which are penalised at a spread of `scale`."""
    heads, lengths = heads_of(answers), (settings.shortest, settings.longest)
    vectorizer = TfidfVectorizer(
        analyzer="char_wb", ngram_range=lengths, preprocessor=jamo, sublinear_tf=True, min_df=settings.min_texts
    )
    ngrams = vectorizer.fit_transform([record.text for record in records])
    centres, factors = further.mean(axis=0), scale / np.maximum(further.std(axis=0), 1e-3)
    features = hstack([ngrams, (further - centres) * factors], format="csr")
    row_weights = np.array([record.tags.get("weight", 1) for record in records], dtype=np.float64)
    weights, on_further = {}, {}
    for name, classes in heads.items():
        labels = class_indices(records, name, classes)
        known = labels >= 0
        regression = LogisticRegression(
            C=settings.inverse_penalty, class_weight="balanced" if settings.balanced else None, max_iter=1000
        )
        if settings.solver == "liblinear" and len(classes) == 2:
            regression.set_params(solver="liblinear", dual=True, tol=0.01, random_state=0)
        regression.fit(features[known], labels[known], row_weights[known])
        rows = np.column_stack([regression.coef_, regression.intercept_])
        rows = np.vstack([-rows / 2, rows / 2]) if len(rows) == 1 else rows
        on_further[name] = (rows[:, ngrams.shape[1] : -1] * factors).T
        weights[name] = np.column_stack([rows[:, : ngrams.shape[1]], rows[:, -1] - centres @ on_further[name]])
    tfidf = TfIdf(vectorizer.get_feature_names_out().tolist(), vectorizer.idf_, lengths)
    return NgramScorer(heads, tfidf, weights), on_further
