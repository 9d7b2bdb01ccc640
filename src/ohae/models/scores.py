"""A model's logits on one set of rows: what scoring writes, and every later step reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.files import read_json, write_json
from ohae.models.outputs import Output, margins_of
from ohae.models.protocol import Classifier, Floats, Tasks
from ohae.outputs import HATE, output_of


@dataclass(frozen=True)
class Scores:
    rows: tuple[str, ...]
    """The ids of the scored records, in order."""
    tasks: Tasks
    logits: dict[str, Floats]
    calibration: Mapping[str, Output] = field(default_factory=dict)
    """By output. One that is left out is uncalibrated, with a threshold of a half."""

    @classmethod
    def of(
        cls, model: Classifier, records: Sequence[Record], calibration: Mapping[str, Output] | None = None
    ) -> "Scores":
        logits = model.logits([record.text for record in records])
        if not all(np.isfinite(values).all() for values in logits.values()):
            raise OhaeError("the model gave a score that is not finite, so its weights are damaged")
        return cls(tuple(record.id for record in records), model.tasks, logits, calibration or {})

    @property
    def outputs(self) -> dict[str, Output]:
        return {name: self.calibration.get(name, Output()) for name in map(output_of, self.tasks) if name}

    def margins(self, output: str = HATE) -> Floats:
        """Calibrated log-odds."""
        return self.outputs[output].calibrated(margins_of(self.logits, output))

    def save(self, path: Path) -> None:
        stored = {
            "rows": self.rows,
            "tasks": dict(self.tasks),
            "calibration": {name: output.model_dump() for name, output in self.calibration.items()},
            "logits": {task: values.tolist() for task, values in self.logits.items()},
        }
        write_json(path, stored, indent=None)

    @classmethod
    def load(cls, path: Path) -> "Scores":
        stored = read_json(path)
        tasks = {task: tuple(classes) for task, classes in stored["tasks"].items()}
        logits = {task: np.array(stored["logits"][task]).reshape(-1, len(tasks[task])) for task in tasks}
        calibration = {name: Output(**output) for name, output in stored.get("calibration", {}).items()}
        return cls(tuple(stored["rows"]), tasks, logits, calibration)
