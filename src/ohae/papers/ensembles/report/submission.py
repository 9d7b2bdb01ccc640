"""A Kaggle submission file."""

import csv
from collections.abc import Sequence
from pathlib import Path

from ohae.files import replacing
from ohae.papers.ensembles.f1 import Labels
from ohae.tables.cells import guarded


def write_submission(path: Path, texts: Sequence[str], predicted: Labels) -> None:
    """A row per text, in order. The label is the index of its class."""
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        file.write("comments,label\n")
        # Always quoted: with this line ending, csv would leave a lone carriage return bare and so split the row.
        writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(zip(map(guarded, texts), predicted.tolist(), strict=True))
