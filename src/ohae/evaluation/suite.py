"""The sets that a two-class model is evaluated on, resampled once so that all models' figures are paired."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import Field

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record
from ohae.evaluation.resampled_set import ResampledSet
from ohae.metrics.intervals import BootstrapSettings
from ohae.metrics.rates import Flags, threshold_at_recall
from ohae.models.protocol import Floats, Scorer
from ohae.models.scores import Scores
from ohae.settings import Settings

Margins = Mapping[str, Floats]
"""By set, how far each text's log-odds lie above the threshold. A text is flagged from 0 up."""

RESTYLED = "restyled"
"""The set of the reference's hateful texts in other styles."""
UNSEEN_KEYWORDS = "unseen_keywords"
"""Harmless sentences on group terms that training never targets."""
BEHAVIOURS, CONTRAST = "behaviours", "contrast"
"""The packaged cases."""
KMHAS = "kmhas"
"""The labelled set on which recall is reported by attacked group."""
UNLABELLED_SETS = (RESTYLED, UNSEEN_KEYWORDS, BEHAVIOURS, CONTRAST)
"""The sets with figures of their own, rather than a labelled corpus's or a domain's."""


class EvaluationSettings(Settings):
    """The `evaluate` block of the parameters."""

    recall: float = Field(gt=0, le=1)
    min_group_rows: int = Field(ge=1)
    """A subgroup AUC needs this many rows on each side."""


@dataclass(frozen=True)
class Suite:
    """Every set of one side, `valid` or `test`, with the part that each plays."""

    reference: str
    """The labelled set whose hateful texts fix the threshold."""
    domains: list[str]
    """The sets of harmless keyword sentences."""
    sets: dict[str, ResampledSet]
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
        *,
        unseen_keywords: Sequence[Record] = (),
        behaviours: Sequence[Record] = (),
        contrast: Sequence[Record] = (),
    ) -> Self:
        """The first labelled set is the reference. A set without rows is left out."""
        reference, *further = labelled
        others = dict(zip(UNLABELLED_SETS, (restyled, unseen_keywords, behaviours, contrast), strict=True))
        sets = {
            name: ResampledSet(
                name,
                records,
                None if name == UNSEEN_KEYWORDS else keywords,
                # The other sets' resamples are paired with the reference's, one for one.
                bootstrap.affordable_for(len(records)) if name in further else bootstrap,
            )
            for name, records in {**labelled, **domains, **others}.items()
            if records
        }
        return cls(reference, [name for name in domains if name in sets], sets, keywords.lists, settings)

    @property
    def labelled(self) -> list[str]:
        """The labelled corpora, of which the reference is the first."""
        return [name for name in self.sets if name not in (*self.domains, *UNLABELLED_SETS)]

    @property
    def harmless_parts(self) -> dict[str, tuple[str, Flags]]:
        """Each set of harmless sentences and the rows that are reported under a name.

        Natural sentences are reported under the set's name, and the rest under NAME_substituted.
        """
        parts: dict[str, tuple[str, Flags]] = {}
        for name in [*self.domains, *({UNSEEN_KEYWORDS} & self.sets.keys())]:
            substituted = self.sets[name].substituted
            parts |= {name: (name, ~substituted), f"{name}_substituted": (name, substituted)}
        return {part: (name, rows) for part, (name, rows) in parts.items() if rows.any()}

    @cached_property
    def without_resamples(self) -> "Suite":
        """The same sets, for figures that need no interval."""
        return replace(self, sets={name: replace(each, bootstrap=None) for name, each in self.sets.items()})

    def thresholds(self, margins: Margins) -> Floats:
        """One per resample, as a column, so that intervals include the threshold's own noise."""
        reference = self.sets[self.reference]
        found = threshold_at_recall(reference.is_hate, margins[self.reference], reference.weights, self.settings.recall)
        return found[:, None]

    def margins_of(self, model: Scorer) -> Margins:
        """Score every set, for the `hate` output alone and without calibration."""
        return {name: each.margins(Scores.of(model, each.records), name) for name, each in self.sets.items()}

    def always_hate(self) -> Margins:
        """The margins of a model that flags everything."""
        return {name: np.ones(len(each.records)) for name, each in self.sets.items()}
