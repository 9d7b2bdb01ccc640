"""Opening a table, choosing its format, and naming the file in every error."""

import csv
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Literal, get_args

from ohae.corpora.tables.cells import MAX_TEXT_CHARACTERS, RawRow, TableError, Unreadable, as_text
from ohae.corpora.tables.delimited import SEPARATORS, read_delimited
from ohae.corpora.tables.header import count_columns
from ohae.corpora.tables.lines import decode, parse_object, read_json_lines, read_plain
from ohae.errors import OhaeError

Format = Literal["csv", "tsv", "jsonl", "parquet", "xlsx", "txt"]
STANDARD_INPUT = Path("-")
TEXT = "text"
"""The name of plain text's only column."""

_SUFFIXES: dict[str, Format] = {f".{name}": name for name in get_args(Format)}
_SUFFIXES |= {".json": "jsonl", ".ndjson": "jsonl", ".xlsm": "xlsx"}


@dataclass(frozen=True)
class Row:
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
    """Stream `columns` as text. A table's wholly empty rows are left out; plain text's blank lines are rows."""
    name = "standard input" if path == STANDARD_INPUT else str(path)
    try:
        with ExitStack() as stack:
            for number, values in _raw_rows(stack, path, columns, format, encoding, sheet):
                cells = zip(columns, values, strict=True)
                yield Row(number, {column: _checked(value, column, number) for column, value in cells})
    except TableError as error:
        raise OhaeError(f"{name}, row {error.row}: {error}" if error.row else f"{name}: {error}") from error
    except OSError as error:
        raise OhaeError(f"{name}: {'is a folder, not a file' if path.is_dir() else error.strerror}") from error


def _raw_rows(
    stack: ExitStack, path: Path, columns: Sequence[str], format: Format | None, encoding: str, sheet: str | None
) -> Iterator[RawRow]:
    file: IO[bytes] = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
    kind = format or _format_by_name(path)
    if kind == "xlsx":
        from ohae.corpora.tables.workbook import read_workbook

        return read_workbook(_seekable(stack, file), columns, sheet)
    if sheet is not None:
        raise TableError("`sheet` is set, but only an xlsx workbook has sheets")
    if kind == "parquet":
        from ohae.corpora.tables.parquet import read_parquet

        return read_parquet(_seekable(stack, file), columns)
    lines = decode(file, encoding)
    if format is None and kind == "txt":
        first = list(islice(lines, 1))
        kind = _format_by_first_line("".join(first), columns, piped=not path.suffix)
        lines = chain(first, lines)
    if kind == "txt":
        return read_plain(lines, columns)
    return read_json_lines(lines, columns) if kind == "jsonl" else read_delimited(lines, columns)


def _format_by_name(path: Path) -> Format:
    suffix = path.suffix.lower() or ".txt"
    if suffix not in _SUFFIXES:
        raise TableError(f"cannot read {suffix} files: save it as one of {', '.join(get_args(Format))}")
    return _SUFFIXES[suffix]


def _format_by_first_line(line: str, columns: Sequence[str], piped: bool) -> Format:
    """Excel saves tab-separated tables as .txt, and a pipe may carry any format."""
    if piped and parse_object(line):
        return "jsonl"
    if list(columns) != [TEXT]:
        return "csv"
    for separator in SEPARATORS if piped else "\t":
        cells = next(csv.reader([line[:10_000]], delimiter=separator), [])
        if count_columns(cells, columns) and (piped or len(cells) > 1):
            return "csv"
    return "txt"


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
