"""Auditing several models on the same texts."""

import logging
from collections import Counter
from collections.abc import Container, Iterable
from itertools import compress
from typing import cast

from ohae.auditing.findings import CaseFindings, Findings, ModelCaseFindings, ModelFindings, SetCounts
from ohae.auditing.measures import Measures
from ohae.auditing.probe import CaseProbe, SetProbe
from ohae.auditing.probes import PROBES
from ohae.auditing.sets import AuditSets, ScoredModel
from ohae.auditing.settings import AuditSettings
from ohae.evaluation.resampled_set import ResampledSet
from ohae.evaluation.suite import Margins
from ohae.metrics.rates import Flags
from ohae.models.detector import Detector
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
