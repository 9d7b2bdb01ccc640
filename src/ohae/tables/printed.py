"""The tables of a report: Markdown for people, and tab-separated values for DVC plots and git diffs."""

import csv
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ohae.files import replacing
from ohae.tables.writer import guarded


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(map(_markdown_cell, line)) + " |\n" for line in lines)


def _markdown_cell(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "–"
    if isinstance(value, float):
        return f"{value:.3f}"
    return str(value).replace("|", r"\|").replace("<", "&lt;")


Row = Mapping[str, Any]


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
    return guarded(value) if isinstance(value, str) else value
