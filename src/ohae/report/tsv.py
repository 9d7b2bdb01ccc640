"""Tab-separated tables, which DVC plots and git diffs row by row."""

import csv
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ohae.files import replacing

Row = Mapping[str, Any]
_FORMULA_STARTS = ("=", "+", "-", "@")


def write_tsv(path: Path, rows: Iterable[Row]) -> None:
    cells = [{column: _cell(value) for column, value in row.items()} for row in rows]
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(cells[0]) if cells else [], delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(cells)


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return "" if math.isnan(value) else round(float(value), 4)
    # A user's keyword must not become a formula in a spreadsheet.
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
