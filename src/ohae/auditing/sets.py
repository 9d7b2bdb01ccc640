"""What a model is audited on, which is the stress test or a user's labelled comments, and its scores there."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from scipy.special import expit, logit
from tqdm import tqdm

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record
from ohae.corpora.sets.harmless import NATURAL
from ohae.errors import OhaeError
from ohae.evaluation.suite import EvaluationSettings, Margins, Suite
from ohae.metrics.intervals import BootstrapSettings, Interval
from ohae.metrics.rates import Flags, auc, interval
from ohae.models.detector import Detector
from ohae.moderate.lists import listed_margins
from ohae.moderate.prediction import predict
from ohae.outputs import HATE

OWN_HARMLESS = "your_comments"
_LABELLED = "labelled"
# `ohae predict` rounds a score to 12 decimals before it compares.
_ROUNDING = 5e-13
_TEXTS_PER_STEP = 512


@dataclass(frozen=True)
class AuditSets:
    """The texts of one part of an audit."""

    suite: Suite
    """Its reference set gives the hateful texts, and its domains the harmless ones."""
    subgroup_suite: Suite
    """The same texts, with none of them in two sets."""
    keywords: KeywordLists

    @classmethod
    def stress_test(
        cls,
        labelled: Sequence[Record],
        domains: Mapping[str, Sequence[Record]],
        keywords: KeywordLists,
        settings: EvaluationSettings,
        bootstrap: BootstrapSettings,
    ) -> Self:
        """Harmless keyword sentences by domain, against the hateful ones among `labelled`."""
        # Named as in the pipeline's metrics, since the name seeds the resamples.
        suite = Suite.of({"dev": labelled}, domains, keywords, settings, bootstrap)
        if not suite.domains:
            raise OhaeError(f"there is nothing to audit: no sentence of {', '.join(domains)} holds a keyword")
        return cls(suite, suite, keywords)

    @classmethod
    def own_comments(
        cls,
        labelled: Sequence[Record],
        keywords: KeywordLists,
        settings: EvaluationSettings,
        bootstrap: BootstrapSettings,
    ) -> Self:
        """A user's table, whose harmless rows form the only domain."""
        harmless = [record.tagged(origin=NATURAL) for record in labelled if not record.labels[HATE]]
        bootstrap = bootstrap.affordable_for(len(labelled))
        suite = Suite.of({_LABELLED: labelled}, {OWN_HARMLESS: harmless}, keywords, settings, bootstrap)
        return cls(suite, replace(suite, domains=[]), keywords)

    @property
    def harmless_texts(self) -> list[str]:
        """In the order of `ScoredModel.harmless`."""
        parts = self.suite.harmless_parts.values()
        return [record.text for domain, rows in parts for record in compress(self.suite.sets[domain].records, rows)]

    @cached_property
    def headline_parts(self) -> list[str]:
        """The harmless sets that the overall rates count: those of natural sentences, unless there is none."""
        parts = self.suite.harmless_parts
        return [name for name, (domain, _) in parts.items() if name == domain] or list(parts)

    def score(self, detector: Detector) -> Margins:
        """The model's log-odds on every set."""
        sets = self.suite.sets
        found = margins_by_text(detector, [record.text for each in sets.values() for record in each.records])
        return {name: np.array([found[record.text] for record in each.records]) for name, each in sets.items()}


@dataclass(frozen=True)
class Scored:
    """One text with a model's answer."""

    record: Record
    set: str
    margin: float
    flagged: bool

    @property
    def score(self) -> float:
        return float(expit(self.margin))


@dataclass(frozen=True)
class ScoredModel:
    """A model with its log-odds on the sets. It flags texts at its own threshold."""

    detector: Detector
    sets: AuditSets
    margins: Margins

    @cached_property
    def boundary(self) -> float:
        """The lowest margin that is flagged."""
        return margin_at(self.detector.threshold)

    @cached_property
    def excess(self) -> Margins:
        """How far each text lies above the boundary."""
        return {name: values - self.boundary for name, values in self.margins.items()}

    @cached_property
    def harmless(self) -> list[Scored]:
        parts = self.sets.suite.harmless_parts.items()
        return [row for name, (domain, rows) in parts for row in compress(self._scored(domain, name), rows)]

    @cached_property
    def hateful(self) -> list[Scored]:
        reference = self.sets.suite.reference
        return [row for row in self._scored(reference, reference) if row.record.labels[HATE]]

    @cached_property
    def auc(self) -> Interval:
        """On the labelled set."""
        labelled = self.sets.suite.sets[self.sets.suite.reference]
        return interval(auc(labelled.is_hate, self.margins[labelled.name], labelled.weights))

    @property
    def separates(self) -> bool:
        """Whether it ranks hate above the rest clearly more often than chance would."""
        return self.auc["low"] > 0.5

    def _scored(self, name: str, reported_as: str) -> list[Scored]:
        pairs = zip(self.sets.suite.sets[name].records, self.margins[name].tolist(), strict=True)
        return [Scored(record, reported_as, margin, margin >= self.boundary) for record, margin in pairs]


def margin_at(threshold: float) -> float:
    """The lowest margin that is flagged. It is finite even for 0 and 1."""
    return float(logit(max(threshold - _ROUNDING, sys.float_info.min)))


def margins_by_text(detector: Detector, texts: Iterable[str]) -> dict[str, float]:
    """Each distinct text is scored once, beside others of its length."""
    distinct = sorted(dict.fromkeys(texts), key=len)
    found: dict[str, float] = {}
    with tqdm(total=len(distinct), desc=detector.name, unit=" texts", leave=False, disable=None) as progress:
        for start in range(0, len(distinct), _TEXTS_PER_STEP):
            step = distinct[start : start + _TEXTS_PER_STEP]
            found.update(zip(step, listed_margins(detector, step).tolist(), strict=True))
            progress.update(len(step))
    return found


def flags_by_output(detector: Detector, texts: Sequence[str]) -> dict[str, Flags]:
    """Which texts each output flags. The chosen output answers for `hate` in a model that has none."""
    predictions = predict(detector, texts)
    flags = {output: np.array([output in each.flags for each in predictions]) for output in detector.thresholds}
    return {HATE: flags[detector.output]} | flags
