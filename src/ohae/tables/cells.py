"""What every format gives the reader, and a cell as the text that its owner sees."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time

from ohae.tables.problems import TableError
from ohae.text.normalise import normalise

TEXT = "text"
"""The usual name of the column of texts."""
MAX_TEXT_CHARACTERS = 1_000_000
MAX_ROW_CHARACTERS = 16_000_000
"""Room for the longest text with every character as a JSON escape."""

# After any spaces, controls or invisible characters. Some spreadsheets take the wide and small forms too.
_FORMULA = re.compile(r"[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]*[-=+@\uff0d\uff1d\uff0b\uff20\ufe62\ufe63\ufe66\ufe6b]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,18})(?:[.,]0{1,2})?")

Fields = tuple[int, Mapping[str, object]]
"""A row's number, and its values by the names that `distinct` gives the columns."""


@dataclass(frozen=True)
class Contents:
    """A table as its format gives it, before any column is chosen."""

    header: Sequence[str]
    rows: Iterator[Fields]
    header_row: int | None = None
    ragged: bool = False
    """Each row names its own columns, as in JSON, and `header` is the first row's."""


@dataclass(frozen=True)
class Unreadable:
    """A cell that shows something but has no value, such as Excel's #N/A."""

    shown: str
    in_spreadsheet: bool = True


def as_text(value: object) -> str:
    """A typed value as a spreadsheet would show it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case bytes():
            return value.decode("utf-8", "replace")
        case Unreadable():
            return value.shown
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def filled(cells: Iterable[object]) -> list[str]:
    """The cells that are not blank."""
    return [text for text in map(as_text, cells) if text.strip()]


def fold(name: str) -> str:
    """A header or label without what people do not see as a difference: case, spacing and character width."""
    return " ".join(unicodedata.normalize("NFKC", normalise(name)).casefold().split())


def fold_label(label: str) -> str:
    """`fold`, and one form for a whole number, which some programs write as 1.0 and YAML reads from 01."""
    label = fold(label)
    return str(int(number[1])) if (number := _WHOLE_NUMBER.fullmatch(label)) else label


def guarded(text: str) -> str:
    """For CSV and TSV: with an apostrophe in front if a spreadsheet would run it, as it does even inside quotes."""
    is_formula = _FORMULA.match(text) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guarded(cell[1:]) == cell else cell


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
