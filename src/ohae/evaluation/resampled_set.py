"""One set of texts with its labels and its bootstrap resamples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record
from ohae.corpora.sets.harmless import SUBSTITUTED
from ohae.errors import OhaeError
from ohae.evaluation.groups import attacked_groups, harmless_rows
from ohae.metrics.intervals import BootstrapSettings
from ohae.metrics.rates import Flags, bootstrap_weights
from ohae.models.protocol import Floats
from ohae.models.scores import Scores
from ohae.outputs import HATE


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
