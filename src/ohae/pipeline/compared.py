"""The `compared` block of params.yaml: models and filters from elsewhere, which get rows beside ours."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Self

from pydantic import Field, model_validator

from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.models.detector import open_detector
from ohae.models.levels import OutputSettings
from ohae.models.scores import Scores
from ohae.moderate.lists import listed_table
from ohae.outputs import HATE
from ohae.pipeline.scoring import Scoring
from ohae.settings import Settings
from ohae.tables import TEXT, read_table
from ohae.text.normalise import normalise


class ComparedModel(Settings):
    model: str | None = None
    """A saved model's folder, or a Hugging Face classifier's name or folder."""
    function: str | None = Field(None, pattern=r"^[\w.]+:[\w.]+$")
    """As `module:name`. It takes one text, and returns true, false or a score."""
    words: Path | None = None
    """A file with a word or a phrase on each line. A text that holds one is flagged."""
    hate_labels: tuple[str, ...] | None = None
    task: str | None = None
    """As in `ohae.load`."""

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if sum(each is not None for each in (self.model, self.function, self.words)) != 1:
            raise ValueError("give exactly one of model, function and words")
        if self.model is None and (self.hate_labels or self.task):
            raise ValueError("only a model has hate_labels or a task")
        return self

    def scoring(self) -> Scoring:
        """It scores as it does for its users, with its own thresholds. Its chosen output stands for `hate`."""
        detector = open_detector(self.model or self._filter(), self.hate_labels, self.task)
        columns = {name: at for at, name in enumerate(detector.outputs)}
        columns[HATE] = columns[detector.output]
        thresholds = {**detector.thresholds, HATE: detector.threshold}
        calibration = {name: OutputSettings(threshold=threshold) for name, threshold in thresholds.items()}

        def score(records: Sequence[Record]) -> Scores:
            table = listed_table(detector, [record.text for record in records])
            logits = {name: table[:, at] for name, at in columns.items()}
            return Scores(tuple(record.id for record in records), logits, calibration)

        return score

    def _filter(self) -> Callable[[list[str]], list[float]]:
        if self.words:
            words = {_folded(row.cells[TEXT]) for row in read_table(self.words, [TEXT])} - {""}
            return lambda texts: [any(word in text for word in words) for text in map(_folded, texts)]
        sys.path.insert(0, str(Path.cwd()))  # The module may be a file of the project.
        try:
            function = resolve_name(str(self.function))
        except (ImportError, AttributeError) as error:
            raise OhaeError(f"cannot import {self.function}: {error}") from error
        return lambda texts: [function(text) for text in texts]


def _folded(text: str) -> str:
    return normalise(text).strip().casefold()
