"""Writing a model's logits. Everything after this reads logits, not models."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ohae.corpora.records import Record, read_records
from ohae.models.loading import load_scorer
from ohae.models.saved import read_manifest
from ohae.models.scores import Scores
from ohae.pipeline import layout

Scoring = Callable[[Sequence[Record]], Scores]


def saved_model(folder: Path) -> Scoring:
    scorer, calibration = load_scorer(folder), read_manifest(folder).outputs
    return lambda records: Scores.of(scorer, records, calibration)


def set_files(part: str, whole: bool = False) -> dict[str, Path]:
    """One side's sets by name. Unless `whole`, a set that has a fixed draw is represented by that."""
    folders = [layout.suite(part), *([] if whole else [layout.draws(part)])]
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.jsonl"))}


def write_logits(score: Scoring, logits: Path, whole: bool = False) -> None:
    for part in ("valid", "test"):
        for name, path in set_files(part, whole).items():
            score(read_records(path)).save(layout.side_logits(logits, part) / f"{name}.json")


def write_member_logits(model: Path, logits: Path, splits: Sequence[str] = ("valid", "dev", "test")) -> None:
    """On BEEP!'s own tasks."""
    score = saved_model(model)
    for split in splits:
        score(read_records(layout.task_comments(split))).save(logits / f"{split}.json")
