"""A table with no header, as many benchmarks are published. Its columns go by number, from 1."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO

from ohae.errors import OhaeError
from ohae.tables.cells import MAX_TEXT_CHARACTERS, RawRow, TableError, filled
from ohae.tables.delimited import _rows as delimited_rows
from ohae.tables.header import MAX_HEADER_ROW
from ohae.tables.layout import Layout
from ohae.tables.lines import decode
from ohae.tables.reader import Format, Row, _checked, _format_by_name
from ohae.tables.row_warnings import RowWarnings

# A text is likelier to hold a comma than any of the others.
_SEPARATORS = "\t|;,"


def read_headerless(
    path: Path,
    columns: Sequence[str],
    *,
    format: Format | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> Iterator[Row]:
    """Stream `columns`, which are numbers, as `read_table` does named ones. Blank rows are left out."""
    warnings = RowWarnings(str(path))
    try:
        if named := [column for column in columns if not (column.isdecimal() and 0 < int(column[:9]) < 10**8)]:
            raise TableError(f"without a header, columns go by number from 1, so {named[0]!r} names none")
        places = [int(column) - 1 for column in columns]
        kind = format or _format_by_name(path)
        if kind in ("jsonl", "parquet"):
            raise TableError(f"a {kind} file always names its columns, so read it with its header")
        if sheet is not None and kind != "xlsx":
            raise TableError("`sheet` is set, but only an xlsx workbook has sheets")
        with path.open("rb") as file:
            rows = _workbook(file, places, sheet) if kind == "xlsx" else _delimited(file, places, encoding, warnings)
            for number, values in rows:
                cells = zip(columns, values, strict=True)
                yield Row(number, {column: _checked(value, column, number) for column, value in cells})
    except TableError as error:
        raise OhaeError(f"{path}, row {error.row}: {error}" if error.row else f"{path}: {error}") from error
    except OSError as error:
        raise OhaeError(f"{path}: {'is a folder, not a file' if path.is_dir() else error.strerror or error}") from error
    warnings.log()


def _delimited(file: IO[bytes], places: Sequence[int], encoding: str, warnings: RowWarnings) -> Iterator[RawRow]:
    """The first row sets the number of columns, as a header would."""
    lines = (line.removeprefix("\ufeff") for line in decode(file, encoding))
    top = list(islice(lines, MAX_HEADER_ROW))
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_CHARACTERS + 1))
    widths = {separator: _widths(top, separator) for separator in _SEPARATORS}
    separator = max(widths, key=lambda each: sum(width > 1 for width in widths[each]) / max(len(widths[each]), 1))
    if not widths[separator]:
        raise TableError("the table is empty")
    if (width := widths[separator][0]) <= max(places):
        raise TableError(f"there is no column {max(places) + 1}: the first row has {width}")
    layout = Layout(separator, (0, range(1, width + 1)), [], [])
    for number, cells in delimited_rows(chain(top, lines), separator if width > 1 else "\t", layout, warnings):
        if filled(cells):
            yield number, [cells[place] if place < len(cells) else "" for place in places]


def _widths(top: Sequence[str], separator: str) -> list[int]:
    widths = []
    with suppress(csv.Error):  # An overlong cell is reported with its row when that is read.
        for cells in csv.reader(top, delimiter=separator):
            widths += [len(cells)] if filled(cells) else []
    return widths


def _workbook(file: IO[bytes], places: Sequence[int], sheet: str | None) -> Iterator[RawRow]:
    """Column A is 1, whether or not it is used."""
    from ohae.tables import workbook

    try:
        workbook._check_archive(file)
        sheets = workbook._candidates(workbook._load(file, computed=True), sheet)
        used = [each for each in sheets if next(workbook._stored_cells(each), None)]
        if len(used) != 1:
            raise TableError("several sheets have rows: name one with `sheet`" if used else "the table is empty")
        for number, cells in workbook._stored_cells(used[0]):
            values = {cell.column - 1: workbook._value(cell, False) for cell in cells}
            if filled(values.values()):
                yield number, [values.get(place) for place in places]
    except workbook._DAMAGE as error:
        raise TableError("not an xlsx workbook, or a damaged or locked one: save a plain copy as .xlsx") from error
