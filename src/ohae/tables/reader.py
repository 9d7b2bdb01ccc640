"""Opening a table of any format, choosing its columns, and naming the file in every error."""

import codecs
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, Literal, get_args

from ohae.tables.cells import MAX_ROW_CHARACTERS, TEXT, Contents, as_text, checked, distinct, filled, matching, spelt
from ohae.tables.columnar import FRAME, Frame, read_frame, read_parquet
from ohae.tables.delimited import is_delimited, read_delimited
from ohae.tables.grid import MAX_HEADER_ROW
from ohae.tables.nested import read_json
from ohae.tables.problems import RowWarnings, TableError, naming, reported_as

Format = Literal["csv", "tsv", "json", "jsonl", "parquet", "xlsx", "txt"]
STANDARD_INPUT = Path("-")

_SUFFIXES: dict[str, Format] = {f".{name}": name for name in get_args(Format)}
_SUFFIXES |= {".ndjson": "jsonl", ".xlsm": "xlsx", "": "txt"}
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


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


@dataclass
class Table:
    """Its rows can be read any number of times, one reading after another."""

    name: str
    needed: Sequence[str]
    hints: Sequence[str]
    sheets: Callable[[Sequence[str], RowWarnings], Mapping[Any, Contents]]
    """Starts to read these columns of each sheet. A format without sheets has one, whose title is None."""
    warnings: RowWarnings = field(default_factory=RowWarnings)
    """About the latest reading. They are logged as it ends, unless it is `quiet`."""

    @cached_property
    def columns(self) -> list[str]:
        """In the table's order and spelling. A name that repeats an earlier one gains a number."""
        with naming(self.name), reported_as("cannot_open", OSError):
            contents = self._read(self.needed, RowWarnings())
            for column in self.needed:
                spelt(contents.header, column, contents.header_row)
            later = (key for _, fields in contents.rows for key in fields) if contents.ragged else ()
            return list(dict.fromkeys(chain(distinct(contents.header), later)))

    def find(self, *names: str) -> str | None:
        """The table's spelling of the first of these columns that it has."""
        return next((found for name in names for found in matching(self.columns, name)), None)

    def rows(self, columns: Sequence[str], carried: Sequence[str] = (), quiet: bool = False) -> Iterator[Row]:
        """Stream `columns`, the first of which holds the texts. No cell of the `carried` ones is ever an error."""
        self.warnings = warnings = RowWarnings()
        with naming(self.name), reported_as("cannot_open", OSError):
            contents = self._read([*columns, *carried], warnings)
            keys = {column: spelt(contents.header, column, contents.header_row) for column in columns}
            known = distinct(contents.header)
            extras = {name: [*matching(known, name), name][0] for name in carried if name not in keys}
            # In JSON, a key that the first row lacks may yet come.
            lacking = [key for key in extras.values() if key not in known]
            for number, fields in contents.rows if contents.ragged or not lacking else ():
                cells, lost = {}, False
                for column, key in keys.items():
                    value = fields.get(key if key in fields or not contents.ragged else spelt(fields, column, number))
                    if (text := checked(value, column, column == columns[0], number)) is None:
                        warnings.add("lost_text", number)
                    cells[column], lost = text or "", lost or text is None
                lacking = lacking and [key for key in lacking if key not in fields]
                yield Row(number, cells | {name: as_text(fields.get(key)) for name, key in extras.items()}, lost)
            if lacking:
                spelt(known, lacking[0], contents.header_row)
        if not quiet:
            warnings.log(self.name)

    def _read(self, wanted: Sequence[str], warnings: RowWarnings) -> Contents:
        """The one sheet that has the columns or, to name in the error, the one that has most."""
        if not (sheets := self.sheets(wanted, warnings)):
            raise TableError("empty")
        found = {title: [bool(matching(each.header, name)) for name in self.needed] for title, each in sheets.items()}
        fitting = [title for title in sheets if all(found[title])]
        fitting = [each for each in fitting if any(matching(sheets[each].header, n) for n in self.hints)] or fitting
        if len(fitting) > 1:
            raise TableError("several_sheets", sheets=fitting)
        return sheets[max(fitting or sheets, key=lambda title: sum(found[title]))]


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

    Without a `header`, columns go by number from 1. A pipe is first copied, unless it is to be read only `once`.
    """
    if not isinstance(source, str | os.PathLike | Stream):
        yield Table(FRAME, columns, (), lambda wanted, _: {None: read_frame(source, header, wanted)})
        return

    def sheets(wanted: Sequence[str], warnings: RowWarnings) -> Mapping[Any, Contents]:
        if file.seekable():
            file.seek(start)
        if kind == "xlsx":
            from ohae.tables.workbook import read_sheets

            return read_sheets(file, columns, header, sheet)
        if sheet is not None:
            raise TableError("not_a_workbook")
        if not header and kind in ("json", "jsonl", "parquet"):
            raise TableError("always_has_header")
        lines, found = _decode(file, encoding), str(kind)
        if format is None and kind == "txt":
            top = list(islice(lines, MAX_HEADER_ROW))
            lines, found = chain(top, lines), format_by_content(top, columns or [TEXT], piped=not suffix)
        if found == "txt":
            key = [*columns, TEXT][0]
            return {None: Contents([key], enumerate(({key: line.removesuffix("\n")} for line in lines), start=1))}
        if found in ("csv", "tsv"):
            return {None: read_delimited(lines, columns, header, found == "tsv", warnings)}
        return {None: read_parquet(file, wanted) if found == "parquet" else read_json(lines, wanted)}

    name = source.name if isinstance(source, Stream) else "standard input" if str(source) == "-" else str(source)
    with ExitStack() as stack:
        with naming(name), reported_as("cannot_open", OSError):
            file, suffix = _file_of(source, stack), Path(name).suffix.lower()
            if not (kind := format or _SUFFIXES.get(suffix)):
                raise TableError("unknown_format", suffix=suffix, formats=list(get_args(Format)))
            start = file.tell() if file.seekable() else 0
            # Workbooks and Parquet keep their index at the end. The copy has no name, so no kill leaves it behind.
            if not file.seekable() and (not once or kind in ("xlsx", "parquet")):
                shutil.copyfileobj(file, file := stack.enter_context(tempfile.TemporaryFile()))
        yield Table(name, columns, hints, sheets)


def read_table(
    source: Source, columns: Sequence[str] = (TEXT,), *, carried: Sequence[str] = (), **options: Any
) -> Iterator[Row]:
    """`Table.rows`, with the options of `open_table`. A pipe's rows come as they arrive."""
    with open_table(source, columns, once=True, **options) as table:
        yield from table.rows(columns, carried)


def list_columns(source: Source, **options: Any) -> dict[str | None, list[str]]:
    """The named columns of each visible sheet, from its first rows alone."""
    with open_table(source, [], **options) as table, naming(table.name):
        return {title: filled(distinct(each.header)) for title, each in table.sheets([], table.warnings).items()}


def format_by_content(top: Sequence[str], columns: Sequence[str], piped: bool) -> Format:
    """Excel saves tab-separated tables as .txt, and a pipe may carry any format."""
    if _JSON_START.match("".join(line[:1000] for line in top)):
        return "json"
    return "csv" if list(columns) != [TEXT] or is_delimited(top, columns, piped) else "txt"


def _file_of(source: str | os.PathLike[str] | Stream, stack: ExitStack) -> IO[bytes]:
    if isinstance(source, Stream):
        return source.file
    if Path(source).is_dir():
        raise TableError("cannot_open", reason="is a folder, not a file")
    if Path(source) == STANDARD_INPUT and (sys.stdin is None or sys.stdin.closed):
        raise TableError("cannot_open", reason="is closed: pipe the texts in, or name a file")
    return sys.stdin.buffer if Path(source) == STANDARD_INPUT else stack.enter_context(Path(source).open("rb"))


class _Borrowed(io.TextIOWrapper):
    def close(self) -> None:
        """The file is its owner's to close."""


def _decode(file: IO[bytes], encoding: str) -> Iterator[str]:
    """The file's lines, each ending in a line feed whatever the file used. One over the limit comes in pieces."""
    try:
        text = _Borrowed(file, "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding)
        yield from iter(lambda: text.readline(MAX_ROW_CHARACTERS + 1), "")
    except LookupError:
        raise TableError("unknown_encoding", encoding=encoding) from None
    except UnicodeError:
        raise TableError("wrong_encoding", encoding=encoding.upper()) from None
