"""A user's table with all its columns, whose names are not known beforehand."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ohae.errors import OhaeError
from ohae.tables import STANDARD_INPUT, TEXT, Format, Row, read_table
from ohae.tables.cells import TableError, as_text, filled
from ohae.tables.header import MAX_HEADER_ROW, likeliest_header, likelihood, positions, wider_header
from ohae.tables.layout import find_layout
from ohae.tables.lines import decode
from ohae.tables.reader import _format_by_content, _format_by_name


@dataclass(frozen=True)
class Source:
    """A table that can be read more than once. `open_source` makes one."""

    path: Path
    format: Format
    encoding: str
    sheet: str | None
    columns: list[str]
    """In the table's order."""
    text_column: str
    """As the table spells it."""

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        """The texts and these columns. A line of JSON may lack any key but the text's."""
        wanted = [self.text_column] if self.format == "jsonl" else list(dict.fromkeys([self.text_column, *columns]))
        rows = read_table(self.path, wanted, format=self.format, encoding=self.encoding, sheet=self.sheet)
        if self.format != "jsonl":
            return rows
        return (
            Row(row.number, {name: as_text(fields.get(name)) for name in columns} | row.cells)
            for row, fields in zip(rows, _objects(self.path, self.encoding), strict=True)
        )

    def spelt(self, names: Sequence[str]) -> list[str]:
        """The table's own spelling of these columns."""
        try:
            return [self.columns[index] for index in positions(self.columns, names, None)]
        except TableError as error:
            raise OhaeError(f"{self.path}: {error}") from error


@contextmanager
def open_source(
    path: Path, column: str = TEXT, *, format: Format | None = None, encoding: str = "utf-8", sheet: str | None = None
) -> Iterator[Source]:
    """A pipe is copied to disk first, since it can be read only once."""
    if path != STANDARD_INPUT and not path.is_fifo():
        yield _inspect(path, column, format, encoding, sheet)
        return
    name = "standard input" if path == STANDARD_INPUT else str(path)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, f"piped{path.suffix}")
        try:
            with copy.open("wb") as file:
                if path == STANDARD_INPUT:
                    shutil.copyfileobj(sys.stdin.buffer, file)
                else:
                    with path.open("rb") as pipe:
                        shutil.copyfileobj(pipe, file)
        except OSError as error:
            raise OhaeError(f"{name}: {error.strerror or error}") from error
        try:
            yield _inspect(copy, column, format, encoding, sheet)
        except OhaeError as error:
            raise OhaeError(str(error).replace(str(copy), name)) from error


def _inspect(path: Path, column: str, format: Format | None, encoding: str, sheet: str | None) -> Source:
    # The reader knows best what is wrong with a file, so it has the first look.
    next(read_table(path, [column], format=format, encoding=encoding, sheet=sheet), None)
    try:
        kind = format or _format_by_name(path)
        top = [] if kind in ("xlsx", "parquet") else list(islice(_lines(path, encoding), MAX_HEADER_ROW))
        if format is None and kind == "txt":
            kind = _format_by_content(top, [column], piped=not path.suffix)
        names = _header(path, kind, top, column, encoding, sheet)
        while names and not filled(names[-1:]):
            names.pop()
        return Source(path, kind, encoding, sheet, names, names[positions(names, [column], None)[0]])
    except TableError as error:
        raise OhaeError(f"{path}: {error}") from error


def _header(path: Path, kind: Format, top: list[str], column: str, encoding: str, sheet: str | None) -> list[str]:
    match kind:
        case "txt":
            return [column]
        case "jsonl":
            return list({key: None for fields in _objects(path, encoding) for key in fields}) or [column]
        case "parquet":
            import pyarrow.parquet as pq

            return list(pq.read_schema(path).names)
        case "xlsx":
            from ohae.tables.workbook import _candidates, _load, _rows

            with path.open("rb") as file, closing(_load(file, computed=False)) as workbook:
                tops = [list(islice(_rows(each, file), MAX_HEADER_ROW)) for each in _candidates(workbook, sheet)]
            headers = [wider_header(rows, row := likeliest_header(rows, [column]), [column]) or row for rows in tops]
            return list(map(as_text, max(headers, key=lambda header: likelihood(header, [column]))[1]))
    return list(map(as_text, find_layout(top, [column]).header[1]))


def _lines(path: Path, encoding: str) -> Iterator[str]:
    with path.open("rb") as file:
        yield from (line.removeprefix("\ufeff") for line in decode(file, encoding))


def _objects(path: Path, encoding: str) -> Iterator[dict[str, object]]:
    """A faulty line is left for the reader to name."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
    for line in filter(None, map(str.strip, _lines(path, encoding))):
        try:
            fields = decoder.decode(line)
        except (ValueError, RecursionError):
            fields = None
        yield fields if isinstance(fields, dict) else {}
