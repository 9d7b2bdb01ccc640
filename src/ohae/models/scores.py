"""A model's logits on one set of rows: what scoring writes, and every later step reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ohae.corpora.records import Record
from ohae.files import read_json, write_json
from ohae.models.protocol import Classifier, Floats, Tasks


@dataclass(frozen=True)
class Scores:
    rows: tuple[str, ...]
    """The ids of the scored records, in order."""
    tasks: Tasks
    logits: dict[str, Floats]

    @classmethod
    def of(cls, model: Classifier, records: Sequence[Record]) -> "Scores":
        return cls(tuple(r.id for r in records), model.tasks, model.logits([r.text for r in records]))

    def save(self, path: Path) -> None:
        logits = {task: values.tolist() for task, values in self.logits.items()}
        write_json(path, {"rows": self.rows, "tasks": dict(self.tasks), "logits": logits}, indent=None)

    @classmethod
    def load(cls, path: Path) -> "Scores":
        stored = read_json(path)
        tasks = {task: tuple(classes) for task, classes in stored["tasks"].items()}
        logits = {task: np.array(stored["logits"][task]).reshape(-1, len(tasks[task])) for task in tasks}
        return cls(tuple(stored["rows"]), tasks, logits)
