"""What can be wrong with a table: errors that a program can put in its own words, and warnings about rows."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from ohae.errors import OhaeError

log = logging.getLogger(__name__)

_QUOTING_RULE = 'put the whole cell in quotation marks and double those inside it, as in "a ""b"", c"'
MESSAGES = {
    "cannot_open": "{reason}",
    "unknown_format": "cannot read {suffix} files: save it as one of {formats}",
    "unknown_encoding": "encoding {encoding!r} is unknown: try utf-8, cp949 or utf-16",
    "wrong_encoding": "not {encoding} text: set `encoding` to the one it was saved in "
    "(Korean Excel's CSV is cp949, its Unicode Text utf-16, its CSV UTF-8 utf-8)",
    "empty": "the table is empty",
    "no_column": "no column named {column}; found {columns}",
    "repeated_column": "{count} columns are named {column}: rename all but one",
    "no_sheet": "no sheet named {sheet}; found {sheets}",
    "several_sheets": "the sheets {sheets} all have these columns: name one with `sheet`",
    "not_a_workbook": "`sheet` is set, but only an xlsx workbook has sheets",
    "unclear_header": "either this row or row {other_row} may be the header: "
    "delete the title above it, or put it in quotation marks if it is a text",
    "header_again": "the header of row {other_row} appears again: give each table its own file, "
    "or rename the column if this row is a text",
    "always_has_header": "this format always names its columns, so read it with its header",
    "more_cells": "more cells than the header's {width}, from {cell} on: name every column, "
    f"and if {{separator}} is part of a text, {_QUOTING_RULE}",
    "open_quote": f"a quotation mark does not close at its cell's end in {{line}}: {_QUOTING_RULE}",
    "long_cell": "a cell is longer than the limit of {limit} characters",
    "long_row": "a row is longer than the limit of {limit} characters",
    "large_workbook": "unpacks to {size} bytes, over the limit of {limit}: save it as CSV",
    "many_rows": "the sheet {sheet} goes past Excel's limit of {limit} rows",
    "bad_workbook": "not an xlsx workbook, or one that is damaged, Strict Open XML, or locked by a password or DRM: "
    'save a plain copy as "Excel Workbook (.xlsx)"',
    "bad_parquet": "not a Parquet file, or a damaged one: {reason}",
    "bad_json": "not JSON: {reason}",
    "many_values": "{column} holds many values, not one text: give each text its own row or object, "
    "as pandas does with to_json(orient='records')",
    "unreadable_cell": "{column} holds {cell}, which cannot be read: store it as text",
    "over_excel": "a workbook holds at most {limit} {what}, and nothing is cut: write .csv or .jsonl",
}
"""The English for each code. A code never changes its meaning, and the names in braces are its details."""
WARNINGS = {
    "lost_text": "the text is unreadable, as #NAME? or a formula with no result is, so it is taken as empty",
    "joined_rows": "a quoted cell holds lines that look like whole rows, so check its quotation marks",
    "split_quotation": "a quotation over several lines is read as a text per line; CSV keeps it whole",
    "fewer_cells": "fewer cells than the header's, so check for a line break in a text",
    "no_text": "left out for having no text",
    "no_group": "not kept with any group, since its group is empty",
    "repeated_text": "repeats an earlier text",
    "contradicted_text": "repeats an earlier text, with the opposite label",
}

_UNQUOTED = ("reason", "suffix", "encoding", "what")
_ROWS_SHOWN = 10


class TableError(OhaeError):
    """A table that cannot be read. `code` is a key of `MESSAGES`, and `details` holds plain JSON values."""

    def __init__(self, code: str, row: int | None = None, **details: Any) -> None:
        super().__init__(code)
        self.code, self.row, self.details = code, row, details
        self.file = ""
        """The table's name, which `naming` adds."""

    def __str__(self) -> str:
        shown = {name: value if name in _UNQUOTED else _shown(value) for name, value in self.details.items()}
        return f"{self.file}{f', row {self.row}' if self.row else ''}: {MESSAGES[self.code].format_map(shown)}"


@contextmanager
def naming(file_name: str) -> Iterator[None]:
    """Say which file an error is about, unless it already does."""
    try:
        yield
    except TableError as error:
        error.file = error.file or file_name
        raise


@contextmanager
def reported_as(code: str, *kinds: type[Exception]) -> Iterator[None]:
    """Turn a library's errors into one of ours."""
    try:
        yield
    except kinds as error:
        reason = getattr(error, "strerror", None) or " ".join(str(error).rstrip("^\n -").split())[:160]
        raise TableError(code, reason=reason) from error


def _shown(value: int | str | list[str]) -> str:
    return f"{value:,}" if isinstance(value, int) else quote([value] if isinstance(value, str) else value) or "none"


def quote(names: Sequence[str], most: int = 24) -> str:
    """Cells for a one-line message."""
    shown = [repr(name if len(name) <= 60 else name[:60] + "…") for name in names[:most]]
    return ", ".join(shown) + (", …" if len(names) > len(shown) else "")


@dataclass
class RowWarning:
    code: str  # A key of `WARNINGS`.
    rows: list[int] = field(default_factory=list)  # The first few.
    count: int = 0

    def __str__(self) -> str:
        more = f" and {self.count - len(self.rows):,} more" * (self.count > len(self.rows))
        return f"{WARNINGS[self.code]}: row {', '.join(map(str, self.rows))}{more}"


class RowWarnings(dict[str, RowWarning]):
    """By code, so that each is one line however many rows it concerns."""

    def add(self, code: str, row: int) -> None:
        warning = self.setdefault(code, RowWarning(code))
        warning.count += 1
        if warning.count <= _ROWS_SHOWN:
            warning.rows.append(row)

    def log(self, file_name: str) -> None:
        for warning in self.values():
            log.warning("%s: %s", file_name, warning)
