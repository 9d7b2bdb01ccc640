"""Opening a table, choosing its format, and naming the file in every error."""

import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Literal, get_args

from ohae.errors import OhaeError
from ohae.tables.cells import MAX_TEXT_CHARACTERS, RawRow, TableError, Unreadable, as_text
from ohae.tables.delimited import read_delimited
from ohae.tables.header import MAX_HEADER_ROW, names_all
from ohae.tables.json_lines import read_json_lines
from ohae.tables.layout import find_layout
from ohae.tables.lines import decode, read_plain
from ohae.tables.row_warnings import RowWarnings

Format = Literal["csv", "tsv", "jsonl", "parquet", "xlsx", "txt"]
STANDARD_INPUT = Path("-")
TEXT = "text"
"""The name of plain text's only column."""

_SUFFIXES: dict[str, Format] = {f".{name}": name for name in get_args(Format)}
_SUFFIXES |= {".json": "jsonl", ".ndjson": "jsonl", ".xlsm": "xlsx"}
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


@dataclass(frozen=True)
class Row:
    """A row of data."""

    number: int
    """As a spreadsheet shows it, counting any title and the header. In JSON Lines and plain text, the line."""
    cells: dict[str, str]
    """By the names that were asked for."""


def read_table(
    path: Path,
    columns: Sequence[str] = (TEXT,),
    *,
    format: Format | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> Iterator[Row]:
    """Stream `columns` as text. The first of them is the column of texts.

    A blank row is an empty text in plain text and in a table of one column, and is left out of wider tables.
    """
    name = "standard input" if path == STANDARD_INPUT else str(path)
    warnings = RowWarnings(name)
    try:
        with ExitStack() as stack:
            for number, values in _raw_rows(stack, path, columns, format, encoding, sheet, warnings):
                cells = zip(columns, values, strict=True)
                yield Row(number, {column: _checked(value, column, number) for column, value in cells})
    except TableError as error:
        raise OhaeError(f"{name}, row {error.row}: {error}" if error.row else f"{name}: {error}") from error
    except OSError as error:
        raise OhaeError(f"{name}: {'is a folder, not a file' if path.is_dir() else error.strerror or error}") from error
    warnings.log()


def _raw_rows(
    stack: ExitStack,
    path: Path,
    columns: Sequence[str],
    format: Format | None,
    encoding: str,
    sheet: str | None,
    warnings: RowWarnings,
) -> Iterator[RawRow]:
    if path == STANDARD_INPUT and (sys.stdin is None or sys.stdin.closed):
        raise TableError("is closed: pipe the texts in, or name a file")
    file: IO[bytes] = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
    kind = format or _format_by_name(path)
    if kind == "xlsx":
        from ohae.tables.workbook import read_workbook

        return read_workbook(_seekable(stack, file), columns, sheet)
    if sheet is not None:
        raise TableError("`sheet` is set, but only an xlsx workbook has sheets")
    if kind == "parquet":
        from ohae.tables.parquet import read_parquet

        return read_parquet(_seekable(stack, file), columns)
    lines = decode(file, encoding)
    if format is None and kind == "txt":
        top = list(islice(lines, MAX_HEADER_ROW))
        kind = _format_by_content(top, columns, piped=not path.suffix)
        lines = chain(top, lines)
    if kind == "txt":
        return read_plain(lines, columns)
    if kind == "jsonl":
        return read_json_lines(lines, columns)
    return read_delimited(lines, columns, kind == "tsv", warnings)


def _format_by_name(path: Path) -> Format:
    suffix = path.suffix.lower() or ".txt"
    if suffix not in _SUFFIXES:
        raise TableError(f"cannot read {suffix} files: save it as one of {', '.join(get_args(Format))}")
    return _SUFFIXES[suffix]


def _format_by_content(top: Sequence[str], columns: Sequence[str], piped: bool) -> Format:
    """Excel saves tab-separated tables as .txt, and a pipe may carry any format."""
    if _JSON_START.match("".join(line[:1000] for line in top)):
        return "jsonl"
    if list(columns) != [TEXT]:
        return "csv"
    layout = find_layout(top, columns)
    if not names_all(layout.header, columns):
        return "txt"
    is_first = layout.header == layout.rows[0]
    if len(layout.header[1]) == 1:
        is_table = piped and is_first
    elif is_first:
        is_table = layout.separator == "\t" or layout.has_columns or not layout.below
    else:
        # The lines above would be dropped as a title, so a sentence with the word between commas is not enough.
        is_table = layout.has_columns and not layout.spaced
    return "csv" if is_table else "txt"


def _seekable(stack: ExitStack, file: IO[bytes]) -> IO[bytes]:
    """Workbooks and Parquet keep their index at the end, so a pipe goes to disk first."""
    if file.seekable():
        return file
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    copy.seek(0)
    return copy


def _checked(value: object, column: str, number: int) -> str:
    if isinstance(value, Unreadable):
        raise TableError(f"{column!r} {value.reason}", number)
    try:
        text = as_text(value)
    except UnicodeError:
        raise TableError(f"{column!r} holds bytes that are not UTF-8 text", number) from None
    if len(text) > MAX_TEXT_CHARACTERS:
        raise TableError(f"{column!r} has {len(text):,} characters, over the limit of {MAX_TEXT_CHARACTERS:,}", number)
    return text
