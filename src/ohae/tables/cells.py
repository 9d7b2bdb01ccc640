"""What every format gives the reader, and a cell as the text that its owner sees."""

import json
import math
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, time
from typing import NamedTuple

from ohae.tables.problems import TableError
from ohae.text.normalise import normalise

TEXT = "text"
MAX_TEXT_CHARACTERS = 1_000_000
MAX_ROW_CHARACTERS = 16_000_000  # Room for the longest text with every character as a JSON escape.

Fields = tuple[int, Mapping[str, object]]
"""A row's number, and its values by the names that `distinct` gives the columns."""


class Contents(NamedTuple):
    """A table as its format gives it, before any column is chosen."""

    header: Sequence[str]
    rows: Iterator[Fields]
    header_row: int | None = None
    ragged: bool = False  # Each row names its own columns, as in JSON, and `header` is the first row's.


class Unreadable(str):
    """What a cell shows when it has no one value: Excel's #N/A, or a key that a JSON object has twice."""


def as_text(value: object) -> str:
    """A typed value as a spreadsheet would show it."""
    match value:
        case str():
            return str(value)
        case None | float() if value is None or math.isnan(value):
            return ""
        case bool():
            return str(value).lower()
        case float() if value.is_integer():
            return str(int(value))
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def checked(value: object, column: str, is_text: bool, row: int) -> str | None:
    """A cell that is needed. None for a text that is lost: Excel makes #NAME? of a comment that starts with =."""
    if is_text and (isinstance(value, Unreadable) or value == "#NAME?"):
        return None
    if isinstance(value, Unreadable):
        raise TableError("unreadable_cell", row, column=column, cell=str(value))
    if is_text and isinstance(value, list | dict):
        raise TableError("many_values", row, column=column)
    if len(text := as_text(value)) > MAX_TEXT_CHARACTERS:
        raise TableError("long_cell", row, limit=MAX_TEXT_CHARACTERS)
    return text


def filled(cells: Iterable[object]) -> list[str]:
    """The cells that are not blank."""
    return [text for text in map(as_text, cells) if text.strip()]


def fold(name: str) -> str:
    """A header or label without what people do not see as a difference: case, spacing and character width."""
    return " ".join(unicodedata.normalize("NFKC", normalise(name)).casefold().split())


def matching(names: Iterable[str], column: str) -> list[str]:
    """An exact name wins over one in another letter case."""
    names, folded = list(names), fold(column)
    return [name for name in names if name == column] or [name for name in names if fold(name) == folded]


def spelt(names: Iterable[str], column: str, row: int | None = None) -> str:
    """The table's own spelling of a column that it must have once."""
    names = list(names)
    if not (found := matching(names, column)):
        raise TableError("no_column", row, column=column, columns=filled(names))
    if len(found) > 1:
        raise TableError("repeated_column", row, column=column, count=len(found))
    return found[0]


def distinct(header: Sequence[str]) -> list[str]:
    """The header, with a number after each name that repeats an earlier one."""
    taken, counts, names = set(header), dict[str, int](), []
    for name in header:
        new = name
        while name in counts and new in taken:
            counts[name] += 1
            new = f"{name} ({counts[name]})"
        counts.setdefault(name, 1)
        taken.add(new)
        names.append(new)
    return names
