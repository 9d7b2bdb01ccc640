"""Logistic regression on hashed n-grams, which asks whether a text is toxic before it asks at whom it is aimed.

Among toxic texts a group's name is good evidence of hate, and among all texts it is the cause of false alarms. One
linear model must split the difference. Two, multiplied, need not.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, hstack, vstack
from sklearn.linear_model import LogisticRegression

from ohae.corpora.records import Record
from ohae.models.hashed.features import PER_POSITION, Features
from ohae.models.hashed.network import LARGEST_ENTRY, LINEAR_GAIN, UNIT, Layer, Network
from ohae.models.hashed.reading import Reading
from ohae.models.hashed.scorer import HashedScorer, in_chunks, rarity_in
from ohae.models.hashed.shape import Shape
from ohae.models.hashed.spelling import respell
from ohae.models.protocol import Floats
from ohae.outputs import parents_among
from ohae.training.linear_settings import LinearSettings

_UNKNOWN = -1
_LEAST_TEXTS = 2


def fit_linear(records: Sequence[Record], outputs: Sequence[str], settings: LinearSettings) -> HashedScorer:
    """The records must show both classes of each output."""
    shape, texts = Shape(rows=settings.rows, dimension=0), [respell(record.text) for record in records]
    counts = vstack([_counts(features, shape.rows) for features in in_chunks(texts)], format="csr")
    texts_with = np.bincount(counts.indices, minlength=shape.rows)
    used = np.flatnonzero(texts_with >= _LEAST_TEXTS)
    features, idf = counts[:, used], 1 + np.log((1 + len(texts)) / (1 + texts_with[used]))
    # Rows of about unit length, so that the penalty means the same in a corpus of any size.
    idf /= np.sqrt((features.power(2) @ idf**2).mean())
    weights = np.array([record.tags.get("weight", 1) for record in records], float)
    corpora = np.array([[record.source == name for name in settings.offsets] for record in records], float)

    labels = {name: np.array([record.labels.get(name, _UNKNOWN) for record in records], int) for name in outputs}
    given = _conditions(labels)
    table, biases = np.zeros((shape.rows, len(outputs)), np.int8), np.zeros(len(outputs), np.float32)
    for column, name in enumerate(outputs):
        rows = _teaching(labels[name], labels[given[name]]) if name in given else labels[name] != _UNKNOWN
        positive = labels[name][rows] == 1
        slopes, biases[column] = _regression(features[rows], idf, corpora[rows], positive, weights[rows], settings)
        table[used, column] = np.rint(slopes * UNIT / LINEAR_GAIN).clip(-LARGEST_ENTRY, LARGEST_ENTRY)
    network = Network(shape, table, (Layer.rounded(np.zeros((0, len(outputs)), np.float32), biases),))
    reading = Reading(by_sentence=True, given=given)
    return HashedScorer(tuple(outputs), network, rarity_in(texts, shape.buckets), reading=reading)


def _counts(features: Features, rows: int) -> csr_matrix:
    """Each text's n-grams over the root of its length, as the network's linear path adds them up."""
    sizes = features.lengths * PER_POSITION
    values = (features.lengths.astype(np.float32) ** -0.5).repeat(sizes)
    counts = csr_matrix((values, features.rows(rows).T.ravel(), np.r_[0, sizes.cumsum()]), (len(sizes), rows))
    counts.sum_duplicates()
    return counts


def _conditions(labels: dict[str, NDArray[np.int64]]) -> dict[str, str]:
    """Those that the labels can teach: the output has both classes where its condition may hold."""
    return {
        name: condition
        for name, condition in parents_among(labels).items()
        if len(set(labels[name][_teaching(labels[name], labels[condition])])) > 1
    }


def _teaching(labels: NDArray[np.int64], condition: NDArray[np.int64]) -> NDArray[np.bool_]:
    # A table with one label does not say whether its harmless rows are toxic, and they must teach something.
    rows: NDArray[np.bool_] = (labels != _UNKNOWN) & (condition != 0)
    return rows


def _regression(
    features: csr_matrix,
    idf: Floats,
    corpora: Floats,
    positive: NDArray[np.bool_],
    weights: Floats,
    settings: LinearSettings,
) -> tuple[Floats, float]:
    """A weight for each column of `features`, and the intercept of a text from none of `corpora`."""
    present = features.sign().T
    of_positives, of_others = (1 + present @ (weights * side) for side in (positive, ~positive))
    ratio = np.log(of_positives / of_positives.sum()) - np.log(of_others / of_others.sum())
    scales = idf * (1 + settings.bayes_share * (np.abs(ratio) - 1))
    features.data *= scales[features.indices]
    regression = LogisticRegression(C=settings.inverse_penalty, solver="liblinear", dual=True, tol=0.1, random_state=0)
    regression.set_params(max_iter=1000).fit(hstack([features, csr_matrix(corpora)], format="csr"), positive, weights)
    return regression.coef_[0, : len(scales)] * scales, float(regression.intercept_[0])
