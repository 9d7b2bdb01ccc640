"""The sets that a model is evaluated on, resampled once so that all models' figures are paired."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

import numpy as np
from pydantic import Field

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record
from ohae.corpora.sets.harmless import SUBSTITUTED
from ohae.corpora.sets.traffic import TRAFFIC, TrafficSettings
from ohae.errors import OhaeError
from ohae.evaluation.groups import attacked_groups, harmless_rows
from ohae.metrics.intervals import BootstrapSettings
from ohae.metrics.rates import Flags, bootstrap_weights, threshold_at_recall
from ohae.models.protocol import Floats
from ohae.models.scores import Scores
from ohae.outputs import HATE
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
UNLABELLED_SETS = (RESTYLED, UNSEEN_KEYWORDS, BEHAVIOURS, CONTRAST, TRAFFIC)
"""The sets with figures of their own, rather than a labelled corpus's or a domain's."""


@dataclass(frozen=True)
class ResampledSet:
    """Resamples and keywords are worked out on first use, since a large set seldom needs both."""

    name: str
    records: Sequence[Record]
    keywords: KeywordLists | None
    """None where each record names its keyword in a tag."""
    bootstrap: BootstrapSettings | None
    """None for figures without intervals."""

    @cached_property
    def labels(self) -> dict[str, tuple[Flags, Flags]]:
        """By output: the rows that are labelled for it, and the positive ones."""
        rows = [record.labels for record in self.records]
        return {
            output: (np.array([output in row for row in rows]), np.array([row.get(output, False) for row in rows]))
            for output in dict.fromkeys(output for row in rows for output in row)
        }

    @cached_property
    def is_hate(self) -> Flags:
        """The rows labelled hate."""
        return self.labels[HATE][1] if HATE in self.labels else np.zeros(len(self.records), dtype=np.bool_)

    @cached_property
    def harmless(self) -> Flags:
        """The rows labelled as neither hate nor anything else."""
        return harmless_rows(self.records)

    @cached_property
    def substituted(self) -> Flags:
        """The sentences whose keyword was put in place of another noun."""
        return np.array([record.tags.get("origin") == SUBSTITUTED for record in self.records])

    @cached_property
    def groups(self) -> dict[str, Flags]:
        """Each attacked group's hateful rows."""
        return attacked_groups(self.records)

    @cached_property
    def weights(self) -> Floats:
        """How often each resample (a row) draws each text. The first row is the set as it is."""
        if self.bootstrap is None:
            return np.ones((1, len(self.records)))
        rng = np.random.default_rng([self.bootstrap.seed, *self.name.encode()])
        return bootstrap_weights(self.is_hate, self.bootstrap, rng)

    @cached_property
    def holds(self) -> dict[str, Flags]:
        """For each keyword, the texts that hold it."""
        if self.keywords is None:
            found = [[record.tags["keyword"]] for record in self.records]
            keywords = sorted({row[0] for row in found})
        else:
            matcher = self.keywords.matcher()
            found, keywords = [matcher.keywords_in(record.text) for record in self.records], matcher.keywords
        return {keyword: np.array([keyword in row for row in found]) for keyword in keywords}

    def holding_any(self, keywords: Sequence[str]) -> Flags:
        """The texts that hold at least one of `keywords`."""
        return reduce(np.logical_or, (self.holds[keyword] for keyword in keywords), np.zeros_like(self.is_hate))

    def margins(self, scores: Scores, name: str, output: str = HATE) -> Floats:
        """An output's calibrated log-odds on these rows. `scores` may hold further rows; `name` is for the error."""
        if scores.rows == self._ids:
            return scores.margins(output)
        scored = enumerate(scores.rows)
        places = [next((place for place, row in scored if row == wanted), -1) for wanted in self._ids]
        if -1 in places:
            raise OhaeError(f"{name} was scored on other rows than the set has now")
        return scores.margins(output)[places]

    @cached_property
    def _ids(self) -> tuple[str, ...]:
        return tuple(record.id for record in self.records)


class EvaluationSettings(Settings):
    """The `evaluate` block of the parameters."""

    recall: float = Field(gt=0, le=1)
    min_group_rows: int = Field(ge=1)
    """A subgroup AUC needs this many rows on each side."""
    kmhas_draw: int | None = Field(default=4000, ge=1)
    """How many of K-MHaS's test rows the models other than the release and the packaged one are scored on."""
    traffic: TrafficSettings = TrafficSettings()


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
        traffic: Sequence[Record] = (),
    ) -> Self:
        """The first labelled set is the reference. A set without rows is left out."""
        reference, *further = labelled
        others = dict(zip(UNLABELLED_SETS, (restyled, unseen_keywords, behaviours, contrast, traffic), strict=True))
        sets = {
            name: ResampledSet(
                name,
                records,
                None if name == UNSEEN_KEYWORDS else keywords,
                # The other sets' resamples are paired with the reference's, one for one.
                bootstrap.affordable_for(len(records)) if name in (*further, TRAFFIC) else bootstrap,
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

    def always_hate(self) -> Margins:
        """The margins of a model that flags everything."""
        return {name: np.ones(len(each.records)) for name, each in self.sets.items()}
