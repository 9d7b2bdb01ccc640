"""All that a run's headline figures rest on, without any text, so that two runs can be paired row by row."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Literal, Self

import numpy as np

from ohae.corpora.records import Record
from ohae.evaluation.suite import Margins, Suite
from ohae.files import write_text
from ohae.outputs import HATE
from ohae.papers.ensembles.f1 import Labels
from ohae.settings import Settings

Row = tuple[str, int]
"""A text's id and its class."""


class RunScores(Settings):
    """The rows of each reported set, and what each model made of them."""

    format_version: Literal[1] = 1
    sets: dict[str, list[Row]]
    """`dev` is first."""
    outputs: dict[str, dict[str, list[list[float]]]]
    """By model, set and seed: margins, or for an ensemble's task the predicted classes."""
    domains: list[str] = []  # noqa: RUF012
    recall: float | None = None
    """None for an ensemble's task."""

    @classmethod
    def of_suite(cls, suite: Suite, models: Mapping[str, Sequence[Margins]]) -> Self:
        """From each model's `hate` margins by seed."""
        labelled = [name for name in suite.labelled if HATE in suite.sets[name].labels]
        parts = {name: (name, suite.sets[name].labels[HATE][0]) for name in labelled} | suite.harmless_parts
        sets = {
            part: list(compress(_rows(suite.sets[name].records, suite.sets[name].is_hate.astype(int)), rows))
            for part, (name, rows) in parts.items()
        }
        outputs = {
            model: {part: [seed[name][rows].tolist() for seed in seeds] for part, (name, rows) in parts.items()}
            for model, seeds in models.items()
        }
        return cls(sets=sets, outputs=outputs, domains=list(suite.harmless_parts), recall=suite.settings.recall)

    @classmethod
    def of_task(cls, dev: Sequence[Record], labels: Labels, predicted: Mapping[str, Labels]) -> Self:
        """From each ensemble method's predicted classes on dev."""
        outputs = {method: {"dev": [classes.tolist()]} for method, classes in predicted.items()}
        return cls(sets={"dev": _rows(dev, labels)}, outputs=outputs)

    def labels(self, name: str) -> Labels:
        """The classes of one set's rows."""
        return np.array([label for _, label in self.sets[name]])

    def save(self, path: Path) -> None:
        """Write it as JSON."""
        write_text(path, self.model_dump_json())

    def shared_with(self, other: "RunScores") -> "RunScores":
        """Only the rows that both have, in an order that does not depend on which is asked."""
        places = {name: _shared(rows, other.sets.get(name, [])) for name, rows in self.sets.items()}
        places = {name: kept for name, kept in places.items() if kept}
        sets = {name: [self.sets[name][place] for place in kept] for name, kept in places.items()}
        outputs = {
            model: {name: [[seed[place] for place in kept] for seed in by_set[name]] for name, kept in places.items()}
            for model, by_set in self.outputs.items()
        }
        return self.model_copy(update={"sets": sets, "outputs": outputs})


def _rows(records: Sequence[Record], labels: Labels) -> list[Row]:
    return list(zip((record.id for record in records), labels.tolist(), strict=True))


def _shared(rows: Sequence[Row], others: Sequence[Row]) -> list[int]:
    unmatched, places = Counter(others), []
    for place in sorted(range(len(rows)), key=rows.__getitem__):
        if unmatched[rows[place]]:
            unmatched[rows[place]] -= 1
            places.append(place)
    return places
