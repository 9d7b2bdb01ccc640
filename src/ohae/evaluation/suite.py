"""The sets that a two-class model is judged on, resampled once so that all models' figures are paired."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
from pydantic import Field

from ohae.corpora.records import Record
from ohae.corpora.tasks import BINARY, HATE
from ohae.errors import OhaeError
from ohae.evaluation.binary import Flags, bootstrap_weights, threshold_at_recall
from ohae.evaluation.intervals import BootstrapSettings
from ohae.models.protocol import Classifier, Floats
from ohae.models.scores import Scores
from ohae.sampling.keyword_lists import KeywordLists
from ohae.settings import Settings

Margins = Mapping[str, Floats]
"""By set, each text's hate logit minus its other logit. A text is flagged from 0 up."""

RESTYLED = "restyled"
"""The set of the reference's hateful texts in other styles."""


class EvaluationSettings(Settings):
    recall: float = Field(gt=0, le=1)
    min_group_rows: int = Field(ge=1)
    """A subgroup AUC needs this many rows on each side."""


@dataclass(frozen=True)
class Sample:
    records: Sequence[Record]
    is_hate: Flags
    weights: Floats
    holds: dict[str, Flags]
    """For each keyword, the texts that hold it."""

    def holding_any(self, keywords: Sequence[str]) -> Flags:
        return reduce(np.logical_or, (self.holds[keyword] for keyword in keywords), np.zeros_like(self.is_hate))

    def margins(self, scores: Scores, name: str) -> Floats:
        if scores.rows != tuple(record.id for record in self.records):
            raise OhaeError(f"{name} was scored on other rows than the set has now")
        return scores.logits[BINARY][:, 1] - scores.logits[BINARY][:, 0]


@dataclass(frozen=True)
class Suite:
    reference: str
    """The labelled set whose hateful texts fix the threshold."""
    domains: list[str]
    """The sets of harmless texts."""
    samples: dict[str, Sample]
    lists: dict[str, list[str]]
    settings: EvaluationSettings

    @classmethod
    def of(
        cls,
        labelled: Mapping[str, Sequence[Record]],
        domains: Mapping[str, Sequence[Record]],
        keywords: KeywordLists,
        settings: EvaluationSettings,
        bootstrap: BootstrapSettings,
        restyled: Sequence[Record] = (),
    ) -> Self:
        """The first labelled set is the reference. A domain without sentences is left out."""
        matcher = keywords.matcher()
        samples = {}
        for name, records in {**labelled, **domains, RESTYLED: restyled}.items():
            if records:
                is_hate = np.array([record.tags.get(BINARY) == HATE for record in records])
                found = [matcher.keywords_in(record.text) for record in records]
                holds = {keyword: np.array([keyword in row for row in found]) for keyword in matcher.keywords}
                rng = np.random.default_rng([bootstrap.seed, *name.encode()])
                samples[name] = Sample(records, is_hate, bootstrap_weights(is_hate, bootstrap, rng), holds)
        return cls(
            next(iter(labelled)), [name for name in domains if name in samples], samples, keywords.lists, settings
        )

    @property
    def headline_sets(self) -> dict[str, Sample]:
        return {name: sample for name, sample in self.samples.items() if name != RESTYLED}

    def thresholds(self, margins: Margins) -> Floats:
        """One per resample, as a column, so that intervals include the threshold's own noise."""
        sample = self.samples[self.reference]
        return threshold_at_recall(sample.is_hate, margins[self.reference], sample.weights, self.settings.recall)[
            :, None
        ]

    def margins_of(self, model: Classifier) -> Margins:
        return {name: sample.margins(Scores.of(model, sample.records), name) for name, sample in self.samples.items()}

    def always_hate(self) -> Margins:
        return {name: np.ones(len(sample.records)) for name, sample in self.samples.items()}
