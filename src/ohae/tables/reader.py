"""Opening a table of any format, choosing its columns, and naming the file in every error."""

import codecs
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import IO, Literal, get_args

from ohae.tables.cells import (
    MAX_ROW_CHARACTERS,
    MAX_TEXT_CHARACTERS,
    TEXT,
    Contents,
    Unreadable,
    as_text,
    distinct,
    filled,
    matching,
    spelt,
)
from ohae.tables.columnar import FRAME, Frame, read_frame, read_parquet
from ohae.tables.delimited import find_layout, read_delimited
from ohae.tables.grid import MAX_HEADER_ROW, mostly_wide, names_all
from ohae.tables.nested import Repeated, carried_columns, read_json
from ohae.tables.problems import RowWarnings, TableError, naming

Format = Literal["csv", "tsv", "json", "jsonl", "parquet", "xlsx", "txt"]
STANDARD_INPUT = Path("-")

_SUFFIXES: dict[str, Format] = {f".{name}": name for name in get_args(Format)}
_SUFFIXES |= {".ndjson": "jsonl", ".xlsm": "xlsx", "": "txt"}
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
# What Excel makes of a comment that starts with =, + or -, and saves even in CSV.
_LOST_TO_EXCEL = "#NAME?"


@dataclass(frozen=True)
class Stream:
    """An open file, such as an upload. Its name gives the format and appears in messages."""

    name: str
    file: IO[bytes]


Source = str | os.PathLike[str] | Stream | Frame


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet shows it, counting any title and the header. In JSON Lines and plain text, the line."""
    cells: dict[str, str]
    """By the names that were asked for."""
    lost: bool = False
    """A spreadsheet put an error in place of the text, which is read as empty."""


class Table:
    """A table that `open_table` has opened. Its rows can be read any number of times, one reading after another."""

    def __init__(self, name: str, needed: Sequence[str], read: Callable[[list[str], RowWarnings], Contents]) -> None:
        self.name, self._needed, self._read = name, needed, read
        self.warnings = RowWarnings()
        """About the latest reading. They are logged as it ends, unless it is `quiet`."""

    @cached_property
    def columns(self) -> list[str]:
        """In the table's order and spelling. A name that repeats an earlier one gains a number."""
        with _reading(self.name):
            contents = self._read([], RowWarnings())
            if contents.ragged:
                return carried_columns(contents.rows, self._needed[0])
            for column in self._needed:
                spelt(contents.header, column, contents.header_row)
            return distinct(contents.header)

    def find(self, *names: str) -> str | None:
        """The table's spelling of the first of these columns that it has."""
        return next((found for name in names for found in matching(self.columns, name)), None)

    def rows(self, columns: Sequence[str], carried: Sequence[str] = (), quiet: bool = False) -> Iterator[Row]:
        """Stream `columns`, the first of which holds the texts. No cell of the `carried` ones is ever an error.

        A blank row is an empty text in plain text and in a table of one column, and is left out of wider tables.
        """
        self.warnings = warnings = RowWarnings()
        wanted: list[str] = []
        with _reading(self.name):
            contents = self._read(wanted, warnings)
            header, at = contents.header, contents.header_row
            keys = {column: spelt(header, column, at) for column in columns}
            others = [name for name in carried if name not in keys]
            # In JSON, a key that the first row lacks may yet come.
            late = [name for name in others if contents.ragged and not matching(header, name)]
            known = distinct([*header, *late])
            extras = {name: name if name in known else spelt(known, name, at) for name in others}
            wanted += [*keys.values(), *extras.values()]
            for number, fields in contents.rows:
                cells, lost = {}, False
                for column, key in keys.items():
                    value = fields.get(key if key in fields or not contents.ragged else spelt(fields, column, number))
                    if column == columns[0] and _is_lost(value):
                        warnings.add("lost_text", number)
                        value, lost = "", True
                    cells[column] = _checked(value, column, column == columns[0], number)
                for name, key in extras.items():
                    cells[name] = as_text(fields.get(key))
                late = late and [name for name in late if name not in fields]
                yield Row(number, cells, lost)
            if late and at:
                spelt(header, late[0])
        if not quiet:
            warnings.log(self.name)


def _is_lost(value: object) -> bool:
    return value.in_spreadsheet if isinstance(value, Unreadable) else value == _LOST_TO_EXCEL


def _checked(value: object, column: str, is_text: bool, row: int) -> str:
    if type(value) is not str:
        if isinstance(value, Unreadable):
            raise TableError("unreadable_cell", row, column=column, cell=value.shown)
        if isinstance(value, Repeated):
            raise TableError("repeated_column", row, column=column, count=2)
        if is_text and isinstance(value, list | dict):
            raise TableError("many_values", row, column=column)
    if len(text := as_text(value)) > MAX_TEXT_CHARACTERS:
        raise TableError("long_cell", row, limit=MAX_TEXT_CHARACTERS)
    return text


@contextmanager
def open_table(
    source: Source,
    columns: Sequence[str] = (TEXT,),
    *,
    hints: Sequence[str] = (),
    format: Format | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    header: bool = True,
    once: bool = False,
) -> Iterator[Table]:
    """`columns` find the header and the sheet, and `hints` are others that set a sheet apart if it has any of them.

    Without a `header`, columns go by number from 1. A pipe is first copied to a file with no name, unless it is to
    be read only `once`.
    """
    if not isinstance(source, str | os.PathLike | Stream):
        yield Table(FRAME, columns, lambda wanted, _: read_frame(source, header, wanted))
        return
    with _opened(source, format, once) as (stream, kind):
        start = stream.file.tell() if stream.file.seekable() else None

        def read(wanted: list[str], warnings: RowWarnings) -> Contents:
            if start is not None:
                stream.file.seek(start)
            if kind == "xlsx":
                from ohae.tables.workbook import read_workbook

                return read_workbook(stream.file, columns, hints, header, sheet)
            if sheet is not None:
                raise TableError("not_a_workbook")
            if not header and kind in ("json", "jsonl", "parquet"):
                raise TableError("always_has_header")
            if kind == "parquet":
                return read_parquet(stream.file, wanted)
            lines = _decode(stream.file, encoding)
            found: Format = kind
            if format is None and kind == "txt":
                top = list(islice(lines, MAX_HEADER_ROW))
                found = format_by_content(top, columns or [TEXT], piped=not Path(stream.name).suffix)
                lines = chain(top, lines)
            if found in ("json", "jsonl"):
                return read_json(lines, columns[0] if columns else None)
            if found != "txt":
                return read_delimited(lines, columns, header, found == "tsv", warnings)
            name = columns[0] if columns else TEXT
            return Contents([name], ((at, {name: line.removesuffix("\n")}) for at, line in enumerate(lines, start=1)))

        yield Table(stream.name, columns, read)


def read_table(
    source: Source,
    columns: Sequence[str] = (TEXT,),
    *,
    carried: Sequence[str] = (),
    format: Format | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    header: bool = True,
) -> Iterator[Row]:
    """`Table.rows`, for a table that is read once. A pipe's rows come as they arrive."""
    with open_table(source, columns, format=format, encoding=encoding, sheet=sheet, header=header, once=True) as table:
        yield from table.rows(columns, carried)


def list_columns(
    source: str | os.PathLike[str] | Stream, *, format: Format | None = None, encoding: str = "utf-8"
) -> dict[str | None, list[str]]:
    """The named columns of each visible sheet, from its first rows alone. Only a workbook's sheets have titles."""
    with _opened(source, format, once=False) as (stream, kind), _reading(stream.name):
        start = stream.file.tell()
        try:
            if kind == "xlsx":
                from ohae.tables.workbook import read_sheets

                return {title: filled(each.header) for title, each in read_sheets(stream.file, [], True, None).items()}
            with open_table(stream, [], format=format, encoding=encoding) as table:
                return {None: filled(table.columns)}
        finally:
            stream.file.seek(start)


def format_by_content(top: Sequence[str], columns: Sequence[str], piped: bool) -> Format:
    """Excel saves tab-separated tables as .txt, and a pipe may carry any format."""
    if _JSON_START.match("".join(line[:1000] for line in top)):
        return "json"
    if list(columns) != [TEXT]:
        return "csv"
    layout = find_layout(top, columns)
    if not names_all(layout.header, columns):
        # A table whose header is in doubt is refused as one, and not scored a line at a time.
        return "csv" if layout.separator == "\t" and any(names_all(row, columns) for row in layout.below) else "txt"
    if len(layout.header[1]) == 1:
        is_table = piped and not layout.above
    elif layout.above:
        # The lines above would be dropped as a title, so a sentence with the word between commas is not enough.
        is_table = mostly_wide(layout.below) and not layout.spaced
    else:
        is_table = layout.separator == "\t" or mostly_wide(layout.below) or not layout.below
    return "csv" if is_table else "txt"


@contextmanager
def _opened(
    source: str | os.PathLike[str] | Stream, format: Format | None, once: bool
) -> Iterator[tuple[Stream, Format]]:
    is_piped = not isinstance(source, Stream) and Path(source) == STANDARD_INPUT
    name = source.name if isinstance(source, Stream) else "standard input" if is_piped else str(source)
    with ExitStack() as stack:
        with _reading(name):
            if isinstance(source, Stream):
                file = source.file
            elif is_piped and (sys.stdin is None or sys.stdin.closed):
                raise TableError("cannot_open", reason="is closed: pipe the texts in, or name a file")
            elif not is_piped and Path(source).is_dir():
                raise TableError("cannot_open", reason="is a folder, not a file")
            else:
                file = sys.stdin.buffer if is_piped else stack.enter_context(Path(source).open("rb"))
            if not (kind := format or _SUFFIXES.get(suffix := Path(name).suffix.lower())):
                raise TableError("unknown_format", suffix=suffix, formats=list(get_args(Format)))
            # Workbooks and Parquet keep their index at the end.
            if not file.seekable() and (not once or kind in ("xlsx", "parquet")):
                pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
                file.seek(0)
        yield Stream(name, file), kind


@contextmanager
def _reading(name: str) -> Iterator[None]:
    with naming(name):
        try:
            yield
        except OSError as error:
            raise TableError("cannot_open", reason=error.strerror or str(error)) from error


class _Borrowed(io.TextIOWrapper):
    def close(self) -> None:
        """The file is its owner's to close."""


def _decode(file: IO[bytes], encoding: str) -> Iterator[str]:
    """The file's lines, each ending in a line feed whatever the file used. One over the limit comes in pieces."""
    try:
        text = _Borrowed(file, "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding)
    except LookupError:
        raise TableError("unknown_encoding", encoding=encoding) from None
    try:
        yield from iter(lambda: text.readline(MAX_ROW_CHARACTERS + 1), "")
    except UnicodeError:
        raise TableError("wrong_encoding", encoding=encoding.upper()) from None
