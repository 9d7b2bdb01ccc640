"""The figures that head every audit: false alarms, recall, AUC and F1, overall and by set."""

import numpy as np

from ohae.auditing.findings import FalsePositives, Headlines, SetFindings
from ohae.auditing.ranking import highest
from ohae.auditing.sets import ScoredModel
from ohae.evaluation.false_positives import false_positive_rates, keyword_bias, recall_curve
from ohae.metrics.intervals import rate_of
from ohae.metrics.rates import f1, interval, precision
from ohae.models.protocol import Floats


class Measures:
    """Keeps one model's figures on every resample, so that another's can be paired with them."""

    def __init__(self, model: ScoredModel) -> None:
        self._model, self._suite = model, model.sets.suite
        self._figures = false_positive_rates(self._suite, model.excess) | keyword_bias(self._suite, model.excess)
        self._curve = list(recall_curve(self._suite, [model.excess]))
        self._parts = self._suite.harmless_parts
        self._excess = {name: model.excess[domain][rows] for name, (domain, rows) in self._parts.items()}

    def findings(self, first: "Measures") -> Headlines:
        """Changes are from the `first` model of the audit."""
        model, labelled = self._model, self._suite.sets[self._suite.reference]
        flagged = model.excess[labelled.name] >= 0
        return {
            "name": model.detector.name,
            "threshold": model.detector.threshold,
            "output": model.detector.output,
            **self._false_positives(model.sets.headline_parts, first),
            "recall": rate_of(flagged[labelled.is_hate]),
            "precision": interval(precision(labelled.is_hate, flagged, labelled.weights)),
            "f1": interval(f1(labelled.is_hate, flagged, labelled.weights)),
            "auc": model.auc,
            "separates": model.separates,
            "sets": {name: self._of_set(name, first) for name in self._parts},
        }

    def _of_set(self, name: str, first: "Measures") -> SetFindings:
        domain, rows = self._parts[name]
        flagged, holds = self._excess[name] >= 0, self._suite.sets[domain].holds
        return {
            **self._false_positives([name], first),
            "fped": interval(self._figures[name, "fped"]) if name == domain else None,
            "worst_keywords": highest({keyword: rate_of(flagged[holding[rows]]) for keyword, holding in holds.items()}),
            "curve": [
                {"recall": float(p["recall"]), "fpr": float(p["fpr"])} for p in self._curve if p["domain"] == name
            ],
        }

    def _false_positives(self, sets: list[str], first: "Measures") -> FalsePositives:
        at_recall = self._at_recall(sets)
        return {
            "fpr": rate_of(np.concatenate([self._excess[name] for name in sets]) >= 0),
            "fpr_at_recall": interval(at_recall),
            "fpr_at_recall_change": None if first is self else interval(at_recall - first._at_recall(sets)),
        }

    def _at_recall(self, sets: list[str]) -> Floats:
        rates = [self._figures[name, "fpr_at_recall"] for name in sets]
        pooled: Floats = np.average(rates, axis=0, weights=[len(self._excess[name]) for name in sets])
        return pooled
