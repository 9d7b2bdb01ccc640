"""Fitting BEEP!'s tasks on n-grams, on another model's scores, and on the grades that the n-grams predict."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.linear_model import Ridge

from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES, class_indices
from ohae.models.adapted import AdaptedScorer, score_features
from ohae.models.ngram import NgramScorer
from ohae.models.passages.scorer import PassageScorer
from ohae.models.protocol import Floats
from ohae.models.settings import AdaptedSettings
from ohae.training.ngram import fit_regressions, fit_tfidf

_TOXIC_GRADES, _HATE_GRADES, _TAGS = (1, 2, 4, 6, 8), (1, 3, 5), "gpb"


def fit_adapted(
    start: PassageScorer, graded: Sequence[Record], train: Sequence[Record], settings: AdaptedSettings
) -> AdaptedScorer:
    """`start` must not have learnt `train`, which it would score too well and so be trusted too much."""
    tfidf, features = fit_tfidf([*train, *graded], settings)
    ngrams, to_grades = features[: len(train)], _grade_weights(features[len(train) :], graded)
    scores = np.hstack([ngrams @ to_grades, score_features(start.margins([record.text for record in train]))])
    centres, factors = scores.mean(axis=0), settings.score_scale / np.maximum(scores.std(axis=0), 1e-3)
    fitted = fit_regressions(hstack([ngrams, (scores - centres) * factors], format="csr"), train, CLASSES, settings)

    on_ngrams, on_start, (count, grades) = {}, {}, to_grades.shape
    for task, rows in fitted.items():
        on_scores, shares = (rows[:, count:-1] * factors).T, np.bincount(class_indices(train, task)) / len(train)
        intercepts = rows[:, -1] - centres @ on_scores - settings.balance * np.log(shares)
        # The predicted grades are linear in the n-grams, so their weights fold into those.
        on_ngrams[task] = np.column_stack([rows[:, :count] + (to_grades @ on_scores[:grades]).T, intercepts])
        on_start[task] = on_scores[grades:]
    return AdaptedScorer(start, NgramScorer(CLASSES, tfidf, on_ngrams), on_start)


def _grade_weights(ngrams: csr_matrix, graded: Sequence[Record]) -> Floats:
    """By n-gram and step of a grade. BEEP!'s `offensive` begins at grades so low that no output marks them."""
    if not graded:
        return np.empty((ngrams.shape[1], 0))
    steps = [
        [
            *(int(toxic) >= g for g in _TOXIC_GRADES),
            *(int(hate) >= g for g in _HATE_GRADES),
            *(t in tags for t in _TAGS),
        ]
        for toxic, hate, *tags in (list(record.tags["grade"]) for record in graded)
    ]
    weights: Floats = Ridge(1.5, solver="sparse_cg", tol=0.01).fit(ngrams, np.array(steps, np.float64)).coef_.T
    return weights
