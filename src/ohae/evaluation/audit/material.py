"""What a model is audited on: the stress test, or a user's labelled comments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from tqdm import tqdm

from ohae.corpora.records import Record
from ohae.corpora.tasks import BINARY, HATE
from ohae.errors import OhaeError
from ohae.evaluation.intervals import BootstrapSettings
from ohae.evaluation.suite import EvaluationSettings, Margins, Suite
from ohae.models.detector import Detector
from ohae.sampling.harmless_sets import NATURAL
from ohae.sampling.keyword_lists import KeywordLists

OWN_HARMLESS = "your_comments"
_LABELLED = "labelled"
_TEXTS_PER_STEP = 512
# The bootstrap holds a weight per row and resample, so a large table gets fewer resamples.
_MOST_WEIGHTS = 20_000_000
_FEWEST_RESAMPLES = 200


@dataclass(frozen=True)
class Material:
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
        harmless = [record.tagged(origin=NATURAL) for record in labelled if record.tags[BINARY] != HATE]
        resamples = min(bootstrap.resamples, max(_FEWEST_RESAMPLES, _MOST_WEIGHTS // len(labelled)))
        bootstrap = bootstrap.model_copy(update={"resamples": resamples})
        suite = Suite.of({_LABELLED: labelled}, {OWN_HARMLESS: harmless}, keywords, settings, bootstrap)
        return cls(suite, replace(suite, domains=[]), keywords)

    def score(self, detector: Detector) -> Margins:
        """Each distinct text is scored once, beside others of its length."""
        samples = self.suite.samples
        texts = sorted(dict.fromkeys(r.text for sample in samples.values() for r in sample.records), key=len)
        found: dict[str, float] = {}
        with tqdm(total=len(texts), desc=detector.name, unit=" texts", leave=False, disable=None) as progress:
            for start in range(0, len(texts), _TEXTS_PER_STEP):
                step = texts[start : start + _TEXTS_PER_STEP]
                found.update(zip(step, detector.margins(step).tolist(), strict=True))
                progress.update(len(step))
        return {name: np.array([found[record.text] for record in sample.records]) for name, sample in samples.items()}

    def harmless(self, margins: Margins) -> list["Scored"]:
        return [row for name in self.suite.domains for row in self._scored(name, margins)]

    def hateful(self, margins: Margins) -> list["Scored"]:
        return [row for row in self._scored(self.suite.reference, margins) if row.record.tags[BINARY] == HATE]

    def _scored(self, name: str, margins: Margins) -> list["Scored"]:
        pairs = zip(self.suite.samples[name].records, margins[name].tolist(), strict=True)
        return [Scored(record, name, margin) for record, margin in pairs]


@dataclass(frozen=True)
class Scored:
    record: Record
    set: str
    margin: float
