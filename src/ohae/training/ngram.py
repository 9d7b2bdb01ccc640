"""Fitting the n-gram model: a logistic regression for each head."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from ohae.corpora.records import Record
from ohae.corpora.tasks import class_indices
from ohae.models.heads import Answers, Heads, heads_of
from ohae.models.ngram import NgramScorer, TfIdf, jamo
from ohae.models.protocol import Floats
from ohae.models.settings import NgramSettings


def fit_ngram(records: Sequence[Record], answers: Answers, settings: NgramSettings) -> NgramScorer:
    heads, (tfidf, features) = heads_of(answers), fit_tfidf(records, settings)
    return NgramScorer(heads, tfidf, fit_regressions(features, records, heads, settings))


def fit_tfidf(records: Sequence[Record], settings: NgramSettings) -> tuple[TfIdf, csr_matrix]:
    lengths = settings.shortest, settings.longest
    vectorizer = TfidfVectorizer(
        analyzer="char_wb", ngram_range=lengths, preprocessor=jamo, sublinear_tf=True, min_df=settings.min_texts
    )
    features = vectorizer.fit_transform([record.text for record in records])
    return TfIdf(vectorizer.get_feature_names_out().tolist(), vectorizer.idf_, lengths), features


def fit_regressions(
    features: csr_matrix, records: Sequence[Record], heads: Heads, settings: NgramSettings
) -> dict[str, Floats]:
    """For each head, a row per class: a weight per feature, then the intercept."""
    row_weights = np.array([record.tags.get("weight", 1) for record in records], dtype=np.float64)
    weights = {}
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
        weights[name] = np.vstack([-rows / 2, rows / 2]) if len(rows) == 1 else rows
    return weights
