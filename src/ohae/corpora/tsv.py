"""The tables that ship inside the package."""

import csv
from pathlib import Path


def packaged_rows(path: Path) -> list[dict[str, str]]:
    """Quotation marks in them are text."""
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
