"""Macro-F1, the rule for ties in it, and the members' stored logits."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import f1_score

from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES
from ohae.errors import OhaeError
from ohae.models.combined import MemberLogits
from ohae.models.protocol import Floats
from ohae.models.scores import Scores

Labels = NDArray[np.int64]
Masks = NDArray[np.bool_]

# Different counts can give the same macro-F1, rounded differently in the last place.
TIE = 1e-12


def pair_counts(first: Labels, second: Labels, shape: tuple[int, int]) -> NDArray[np.int64]:
    """How often each class of `first` (rows) meets each class of `second` (columns)."""
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)


def class_f1(hits: ArrayLike, predicted: ArrayLike, actual: ArrayLike) -> Floats:
    """From counts of rows, for many weights or resamples at once. A class with no row on either side scores 0."""
    f1: Floats = 2.0 * np.asarray(hits) / np.maximum(np.add(predicted, actual), 1)
    return f1


def macro_f1(labels: Labels, predicted: Labels, classes: int) -> float:
    """The mean F1 over all `classes`, whether or not each occurs."""
    return float(f1_score(labels, predicted, labels=np.arange(classes), average="macro", zero_division=0))


def first_best(values: ArrayLike) -> int:
    """The index of the first value that ties with the highest."""
    array = np.asarray(values)
    return int(np.argmax(array >= array.max() - TIE))


def require_known(names: Iterable[str], known: Collection[str]) -> None:
    if unknown := [name for name in dict.fromkeys(names) if name not in known]:
        raise OhaeError(f"unknown member: {', '.join(unknown)} (the members are {', '.join(sorted(known))})")


def require_task(logits: MemberLogits, members: Iterable[str], task: str) -> None:
    if lacking := [member for member in members if task not in logits[member]]:
        raise OhaeError(f"no logits for the task {task} from {', '.join(lacking)}")


def read_logits(folder: Path, names: Iterable[str], split: str, records: Sequence[Record]) -> MemberLogits:
    """Read `<folder>/<name>/<split>.json` for each name."""
    paths = {name: folder / name / f"{split}.json" for name in names}
    if missing := [name for name, path in paths.items() if not path.is_file()]:
        raise OhaeError(f"{folder} has no {split} logits for {', '.join(missing)}")
    return aligned_logits({name: Scores.load(path) for name, path in paths.items()}, records, split)


def aligned_logits(members: Mapping[str, Scores], records: Sequence[Record], split: str) -> MemberLogits:
    """The members' logits, provided that all scored these records, in this order, with the tasks' own classes."""
    rows = tuple(record.id for record in records)
    faulty = defaultdict(list)
    for name, scores in members.items():
        if fault := _fault(scores, rows):
            faulty[fault].append(name)
    if faulty:
        raise OhaeError(f"on {split}, " + "; ".join(f"{', '.join(names)}: {fault}" for fault, names in faulty.items()))
    return {name: scores.logits for name, scores in members.items()}


def _fault(scores: Scores, rows: tuple[str, ...]) -> str | None:
    if sorted(scores.rows) != sorted(rows):
        return f"the {len(scores.rows)} rows scored are not the set's {len(rows)}"
    if scores.rows != rows:
        return "the rows are in another order"
    for task, classes in scores.tasks.items():
        if classes != CLASSES.get(task, classes):
            return f"the classes of {task} are {'/'.join(classes)}, not {'/'.join(CLASSES[task])}"
        if len(scores.logits[task]) != len(rows) or not np.isfinite(scores.logits[task]).all():
            return f"some rows lack finite logits for {task}"
    return None
