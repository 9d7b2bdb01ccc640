"""A model's logits on one set of rows: what scoring writes, and every later step reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np

from ohae.errors import OhaeError
from ohae.files import read_json, write_json
from ohae.models.heads import ClassScorer, Heads, tasks_among
from ohae.models.levels import OutputSettings
from ohae.models.protocol import Floats, Scorer
from ohae.outputs import HATE


class Row(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def text(self) -> str: ...


@dataclass(frozen=True)
class Scores:
    rows: tuple[str, ...]
    """The ids of the scored records, in order."""
    logits: dict[str, Floats]
    """Each output's raw log-odds, or else each task's rows of class logits."""
    calibration: Mapping[str, OutputSettings] = field(default_factory=dict)
    """By output. One that is left out is uncalibrated, with a threshold of a half."""
    tasks: Heads = field(default_factory=dict, kw_only=True)
    """Only an ensemble of BEEP!'s tasks and its members have these, and they have no outputs."""

    @classmethod
    def of(
        cls, model: Scorer, records: Sequence[Row], calibration: Mapping[str, OutputSettings] | None = None
    ) -> "Scores":
        texts, tasks = [record.text for record in records], {}
        if isinstance(model, ClassScorer) and (tasks := tasks_among(model.heads)):
            logits = model.logits(texts)
        else:
            logits = dict(zip(model.outputs, model.margins(texts).T, strict=True))
        if not all(np.isfinite(values).all() for values in logits.values()):
            raise OhaeError("the model gave a score that is not finite, so its weights are damaged")
        return cls(tuple(record.id for record in records), logits, calibration or {}, tasks=tasks)

    @property
    def outputs(self) -> dict[str, OutputSettings]:
        return {name: self.calibration.get(name) or OutputSettings() for name in self.logits if name not in self.tasks}

    def margins(self, output: str = HATE) -> Floats:
        """Calibrated log-odds."""
        return self.outputs[output].calibrated(self.logits[output])

    def save(self, path: Path) -> None:
        stored = {
            "rows": self.rows,
            "tasks": dict(self.tasks),
            "calibration": {name: each.model_dump() for name, each in self.outputs.items() if name in self.calibration},
            "logits": {name: values.tolist() for name, values in self.logits.items()},
        }
        write_json(path, stored, indent=None)

    @classmethod
    def load(cls, path: Path) -> "Scores":
        stored = read_json(path)
        tasks = {task: tuple(classes) for task, classes in stored["tasks"].items()}
        logits = {name: np.array(values, np.float64) for name, values in stored["logits"].items()}
        logits |= {task: logits[task].reshape(-1, len(classes)) for task, classes in tasks.items()}
        calibration = {name: OutputSettings(**each) for name, each in stored["calibration"].items()}
        return cls(tuple(stored["rows"]), logits, calibration, tasks=tasks)
