"""A cell of any format as the text that its owner sees."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, time

from ohae.text.normalise import normalise

MAX_TEXT_CHARACTERS = 1_000_000

_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,18})(?:[.,]0{1,2})?")

RawRow = tuple[int, Sequence[object]]
"""A row's number and its cells, as a format's library gives them."""


class TableError(Exception):
    """A problem with a table, to which the reader adds the file's name."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row


@dataclass(frozen=True)
class Unreadable:
    """A cell that is an error only if its column is asked for."""

    reason: str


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
            return value.decode("utf-8")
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


def quote(names: Sequence[str]) -> str:
    """Cells for a one-line message."""
    shown = [repr(name if len(name) <= 40 else name[:40] + "…") for name in names[:12]]
    return ", ".join(shown) + (", …" if len(names) > len(shown) else "")
