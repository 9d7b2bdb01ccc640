"""Logistic regression on TF-IDF of jamo n-grams, which sees through respellings that tokenizers do not."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file, save_file
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from ohae.corpora.records import Record
from ohae.corpora.tasks import class_indices, classes_of
from ohae.files import read_json, write_json
from ohae.models.protocol import Floats, Occlusions, Tasks
from ohae.models.saved import Manifest, write_manifest
from ohae.models.settings import NgramSettings
from ohae.text.normalise import Span, normalise

_NGRAMS, _WEIGHTS = "ngrams.json", "model.safetensors"


@dataclass(frozen=True)
class NgramClassifier:
    tasks: Tasks
    vectorizer: TfidfVectorizer
    weights: dict[str, Floats]
    """For each task, a row per class: a weight per n-gram, then the intercept."""

    @classmethod
    def fit(cls, records: Sequence[Record], tasks: Sequence[str], settings: NgramSettings) -> Self:
        vectorizer = _vectorizer((settings.shortest, settings.longest), min_df=settings.min_texts)
        features = vectorizer.fit_transform([record.text for record in records])
        row_weights = np.array([record.tags.get("weight", 1) for record in records], dtype=np.float64)
        weights = {}
        for task in tasks:
            labels = class_indices(records, task)
            known = labels >= 0
            regression = LogisticRegression(
                C=settings.inverse_penalty, class_weight="balanced" if settings.balanced else None, max_iter=1000
            )
            if settings.solver == "liblinear" and len(classes_of(task)) == 2:
                regression.set_params(solver="liblinear", dual=True, tol=0.01, random_state=0)
            regression.fit(features[known], labels[known], row_weights[known])
            rows = np.column_stack([regression.coef_, regression.intercept_])
            weights[task] = np.vstack([-rows / 2, rows / 2]) if len(rows) == 1 else rows
        return cls({task: classes_of(task) for task in tasks}, vectorizer, weights)

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        if not texts:
            return {task: np.empty((0, len(classes))) for task, classes in self.tasks.items()}
        if occluded is not None:
            texts = [_blanked(text, spans) for text, spans in zip(texts, occluded, strict=True)]
        features = self.vectorizer.transform(texts)
        return {task: features @ rows[:, :-1].T + rows[:, -1] for task, rows in self.weights.items()}

    def save(self, folder: Path) -> None:
        write_json(folder / _NGRAMS, self.vectorizer.get_feature_names_out().tolist(), indent=None)
        arrays = {"idf": self.vectorizer.idf_} | {f"weights.{task}": rows for task, rows in self.weights.items()}
        save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, folder / _WEIGHTS)
        write_manifest(folder, "ngram", self.tasks, [_WEIGHTS], lengths=self.vectorizer.ngram_range)

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        arrays = load_file(folder / _WEIGHTS)
        vectorizer = _vectorizer(manifest.lengths or (), vocabulary=read_json(folder / _NGRAMS))
        vectorizer.idf_ = arrays["idf"]
        return cls(manifest.tasks, vectorizer, {task: arrays[f"weights.{task}"] for task in manifest.tasks})


def _vectorizer(lengths: tuple[int, ...], **options: Any) -> TfidfVectorizer:
    return TfidfVectorizer(analyzer="char_wb", ngram_range=lengths, preprocessor=_jamo, sublinear_tf=True, **options)


def _jamo(text: str) -> str:
    return unicodedata.normalize("NFD", normalise(text)).lower()


def _blanked(text: str, spans: Sequence[Span]) -> str:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
