"""Reading members' logits, and checking that they can be set side by side."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES
from ohae.errors import OhaeError
from ohae.models.combined import MemberLogits
from ohae.models.scores import Scores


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
