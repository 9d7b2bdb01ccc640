"""Excel workbooks, a row at a time."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

from openpyxl import load_workbook

from ohae.corpora.tables.cells import RawRow, TableError, Unreadable, filled, fold, quote
from ohae.corpora.tables.header import MAX_HEADER_ROW, count_columns, likeliest_header, likelihood, select

MAX_UNPACKED_BYTES = 1_000_000_000

_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
# What openpyxl lets through from a bad archive or bad XML (a SyntaxError).
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, TypeError, SyntaxError)


def read_workbook(file: IO[bytes], columns: Sequence[str], sheet: str | None) -> Iterator[RawRow]:
    # These warnings are about styles and extensions that saving would lose, and nothing is saved.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    try:
        _check_size(file)
        tables = {}
        for worksheet in _candidates(_load(file, computed=False), sheet):
            rows = _rows(worksheet, file)
            top = list(islice(rows, MAX_HEADER_ROW))
            tables[worksheet.title] = likeliest_header(top, columns), chain(top, rows)
        complete = [title for title, (header, _) in tables.items() if count_columns(header[1], columns) == len(columns)]
        if len(complete) > 1:
            raise TableError(f"the sheets {quote(complete)} all have these columns: name one with `sheet`")
        header, body = max(tables.values(), key=lambda table: likelihood(table[0], columns))
        yield from select((row for row in body if row[0] > header[0] and filled(row[1])), header, columns)
    except _DAMAGE as error:
        raise TableError(
            "not an xlsx workbook, or one that is damaged or locked by a password or DRM: save a plain copy as .xlsx"
        ) from error


def _check_size(file: IO[bytes]) -> None:
    # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
    with zipfile.ZipFile(file) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise TableError(f"unpacks to {size:,} bytes, over the limit of {MAX_UNPACKED_BYTES:,}: save it as CSV")


def _load(file: IO[bytes], computed: bool) -> Any:
    return load_workbook(file, read_only=True, data_only=computed, keep_links=False)


def _candidates(workbook: Any, sheet: str | None) -> list[Any]:
    if sheet is None:
        return [worksheet for worksheet in workbook.worksheets if worksheet.sheet_state == "visible"]
    if named := [worksheet for worksheet in workbook.worksheets if fold(worksheet.title) == fold(sheet)]:
        return named
    raise TableError(f"no sheet named {sheet!r}; found {quote(workbook.sheetnames)}")


def _numbered(worksheet: Any) -> Iterator[tuple[int, Any]]:
    worksheet.reset_dimensions()  # Some programs declare too few rows.
    return enumerate(worksheet.iter_rows(), start=1)


def _rows(worksheet: Any, file: IO[bytes]) -> Iterator[RawRow]:
    # openpyxl gives formulas or their results, and only both tell a missing result from an empty cell.
    results = None
    for number, cells in _numbered(worksheet):
        computed = cells
        if any(cell.data_type == "f" for cell in cells):
            results = results or _numbered(_load(file, computed=True)[worksheet.title])
            computed = next(row for at, row in results if at == number)
        yield number, [_value(result, cell.data_type == "f") for cell, result in zip(cells, computed, strict=True)]


def _value(cell: Any, is_formula: bool) -> object:
    value = cell.value
    if is_formula and value is None and cell.data_type != "str":
        return Unreadable("is a formula with no saved result: store it as text, or save the workbook from Excel")
    if cell.data_type == "e":
        return Unreadable(f"holds Excel's error {value!r}: a text that starts with =, + or - must be stored as text")
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value).replace("\r\n", "\n")
    if type(value) is int and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return value
