"""Auditing several models on the same texts: the figures that head every audit, and then the probes."""

import logging
from collections import Counter
from collections.abc import Container, Iterable
from itertools import compress
from typing import cast

import numpy as np

from ohae.auditing.findings import (
    CaseFindings,
    FalsePositives,
    Findings,
    Headlines,
    ModelCaseFindings,
    ModelFindings,
    SetCounts,
    SetFindings,
)
from ohae.auditing.probe import CaseProbe, SetProbe, highest
from ohae.auditing.probes import PROBES
from ohae.auditing.sets import AuditSets, ScoredModel
from ohae.auditing.settings import AuditSettings
from ohae.evaluation.false_positives import false_positive_rates, keyword_bias, recall_curve
from ohae.evaluation.suite import Margins, ResampledSet
from ohae.metrics.intervals import rate_of
from ohae.metrics.rates import Flags, f1, interval, precision
from ohae.models.detector import Detector
from ohae.models.protocol import Floats
from ohae.outputs import HATE

log = logging.getLogger(__name__)


def audit_sets(
    sets: AuditSets,
    models: Iterable[tuple[Detector, Margins]],
    settings: AuditSettings,
    max_fpr: float | None = None,
    rescored: Container[str] | None = None,
) -> Findings:
    """Each model comes with its log-odds on the sets, and flags texts at its own threshold.

    With `rescored`, only the models of those names get the probes that score new texts.
    """
    probes = [probe(sets, settings, max_fpr) for probe in PROBES if issubclass(probe, SetProbe)]
    findings, first = [], None
    for detector, margins in models:
        log.info("Looking into the mistakes of %s.", detector.name)
        model = ScoredModel(detector, sets, margins)
        measures = Measures(model)
        first = first or measures
        may_rescore = rescored is None or detector.name in rescored
        probed = {probe.key: probe.measure(model) for probe in probes if may_rescore or not probe.rescores}
        findings.append(cast(ModelFindings, {**measures.findings(first), **probed}))
    return _described(sets, findings)


def audit_cases(detectors: Iterable[Detector]) -> CaseFindings:
    """Run the probes that bring their own texts."""
    probes = [probe() for probe in PROBES if issubclass(probe, CaseProbe)]
    models = [
        {"name": detector.name, "threshold": detector.threshold} | {p.key: p.measure(detector) for p in probes}
        for detector in detectors
    ]
    return {"model_written": True, "models": cast(list[ModelCaseFindings], models)}


def _described(sets: AuditSets, models: list[ModelFindings]) -> Findings:
    suite = sets.suite
    labelled, domains = suite.sets[suite.reference], [suite.sets[name] for name in suite.domains]
    labels_by_text = Counter(text for text, _ in {(record.id, record.labels[HATE]) for record in labelled.records})
    return {
        "sources": sorted({record.source for each in suite.sets.values() for record in each.records}),
        "hateful_sources": sorted({record.source for record in labelled.records}),
        "target_recall": suite.settings.recall,
        "sets": {name: _counts(suite.sets[domain], rows) for name, (domain, rows) in suite.harmless_parts.items()},
        "keyword_lists": suite.lists,
        "uncovered": [k for k in domains[0].holds if not any(domain.holds[k].any() for domain in domains)],
        "repeated_rows": len(labelled.records) - len(labels_by_text),
        "contradictory_texts": sum(labels > 1 for labels in labels_by_text.values()),
        "models": models,
    }


def _counts(domain: ResampledSet, rows: Flags) -> SetCounts:
    reviewers = Counter(record.tags.get("reviewed_by", "owner") for record in compress(domain.records, rows))
    return {
        "rows": int(rows.sum()),
        "substituted": int(domain.substituted[rows].sum()),
        "unreviewed": reviewers[None],
        "model_labelled": reviewers["model"],
    }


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
