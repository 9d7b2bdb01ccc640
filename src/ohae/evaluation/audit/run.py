"""Auditing several models on the same material."""

import logging
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ohae.evaluation.audit.budget import threshold_for_budget
from ohae.evaluation.audit.false_alarms import worst_false_alarms
from ohae.evaluation.audit.material import Material
from ohae.evaluation.audit.measures import Measures
from ohae.evaluation.audit.settings import AuditSettings
from ohae.evaluation.audit.swaps import draw_swaps, swap_findings
from ohae.evaluation.audit.thresholds import cut_at
from ohae.evaluation.audit.triggers import find_triggers, unlisted_words
from ohae.evaluation.suite import Margins
from ohae.models.detector import Detector
from ohae.sampling.harmless_sets import SUBSTITUTED

log = logging.getLogger(__name__)


def audit_models(
    material: Material,
    models: Iterable[tuple[Detector, Margins]],
    settings: AuditSettings,
    max_fpr: float | None = None,
) -> dict[str, Any]:
    """Each model comes with its margins on the material, and is judged at its own threshold."""
    suite = material.suite
    texts = [record.text for name in suite.domains for record in suite.samples[name].records]
    swaps, words = draw_swaps(texts, settings), unlisted_words(texts, material.keywords.matcher())
    findings, first = [], None
    for detector, margins in models:
        log.info("Looking into the false alarms of %s.", detector.name)
        cut, harmless = cut_at(detector.threshold), material.harmless(margins)
        measures = Measures(material, margins, cut)
        first = first or measures
        budget = max_fpr and threshold_for_budget(harmless, material.hateful(margins), max_fpr, settings.seed)
        findings.append(
            {
                "name": detector.name,
                "threshold": detector.threshold,
                **measures.as_dict(first),
                "budget": budget,
                "swaps": swap_findings(detector, swaps, cut, settings.examples),
                "triggers": find_triggers(detector, harmless, words, cut, settings),
                "false_alarms": worst_false_alarms(detector, harmless, cut, settings),
            }
        )
    return {**_describe(material), "models": findings}


def _describe(material: Material) -> dict[str, Any]:
    suite = material.suite
    samples = {name: suite.samples[name] for name in suite.domains}
    sets = {}
    for name, sample in samples.items():
        judges = Counter(record.tags.get("reviewed_by", "owner") for record in sample.records)
        sets[name] = {
            "rows": len(sample.records),
            "substituted": sum(record.tags["origin"] == SUBSTITUTED for record in sample.records),
            "unreviewed": judges[None],
            "model_labelled": judges["model"],
        }
    reference = suite.samples[suite.reference]
    return {
        "sources": sorted({record.source for sample in suite.samples.values() for record in sample.records}),
        "hateful_sources": sorted({record.source for record in reference.records}),
        "target_recall": suite.settings.recall,
        "sets": sets,
        "keyword_lists": suite.lists,
        "uncovered": [k for k in reference.holds if not any(sample.holds[k].any() for sample in samples.values())],
    }
