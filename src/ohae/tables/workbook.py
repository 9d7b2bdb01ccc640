"""Excel workbooks, a row at a time."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL

from ohae.tables.cells import MAX_TEXT_CHARACTERS, Contents, Unreadable, filled, matching
from ohae.tables.grid import MAX_HEADER_ROW, Cells, find_header, under
from ohae.tables.problems import TableError, reported_as
from ohae.tables.writer import EXCEL_ROWS

MAX_UNPACKED_BYTES = 1_000_000_000

_MAX_CELL_BYTES = 10 * MAX_TEXT_CHARACTERS  # Room for the longest text with every character as an XML entity.
_STRICT_NAMESPACE = b"purl.oclc.org/ooxml/spreadsheetml/main"
_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f]|005F)_")
# What openpyxl lets through from a bad archive or bad XML (a SyntaxError).
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, TypeError, SyntaxError)


def read_sheets(file: IO[bytes], columns: Sequence[str], has_header: bool, sheet: str | None) -> dict[str, Contents]:
    """By title, `sheet` or else every visible sheet, unless it is empty. Only their first rows are read yet."""
    with reported_as("bad_workbook", *_DAMAGE, RuntimeError):
        _check_archive(file)
        worksheets = {each.title: each for each in _load(file, computed=False).worksheets}
    if sheet is not None and not matching(worksheets, sheet):
        raise TableError("no_sheet", sheet=sheet, sheets=list(worksheets))
    visible, tables = [title for title, each in worksheets.items() if each.sheet_state == "visible"], {}
    for title in visible if sheet is None else matching(worksheets, sheet):
        rows = _rows(worksheets[title], file)
        if top := list(islice(rows, MAX_HEADER_ROW)):
            header = find_header(top, columns) if has_header else (0, range(1, max(len(c) for _, c in top) + 1))
            tables[title] = under(header, chain([row for row in top if row[0] > header[0]], rows))
    return tables


def _check_archive(file: IO[bytes]) -> None:
    """Refuse what openpyxl would take for empty, or would hold in memory before any limit could apply."""
    with zipfile.ZipFile(file) as archive:
        # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
        if (size := sum(entry.file_size for entry in archive.infolist())) > MAX_UNPACKED_BYTES:
            raise TableError("large_workbook", size=size, limit=MAX_UNPACKED_BYTES)
        for entry in archive.infolist():
            if entry.filename.endswith("workbook.xml" if entry.file_size < _MAX_CELL_BYTES else ".xml"):
                with archive.open(entry) as part:
                    since_tag = 0
                    while chunk := part.read(1 << 20):
                        if _STRICT_NAMESPACE in chunk[:1000]:
                            raise TableError("bad_workbook")
                        if (since_tag := 0 if b"<" in chunk else since_tag + len(chunk)) > _MAX_CELL_BYTES:
                            raise TableError("long_cell", limit=MAX_TEXT_CHARACTERS)


def _load(file: IO[bytes], computed: bool) -> Any:
    # These warnings are about styles and extensions that saving would lose, and nothing is saved.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    return load_workbook(file, read_only=True, data_only=computed, keep_links=False)


def _stored_cells(worksheet: Any) -> Iterator[tuple[int, list[Any]]]:
    """Each row without the padding that openpyxl adds, which may be thousands of cells wide."""
    worksheet.reset_dimensions()  # Some programs declare too few rows.
    for number, cells in enumerate(worksheet.iter_rows(), start=1):
        if number > EXCEL_ROWS:
            raise TableError("many_rows", sheet=worksheet.title, limit=EXCEL_ROWS)
        if cells:
            yield number, [cell for cell in cells if cell is not EMPTY_CELL]


def _rows(worksheet: Any, file: IO[bytes]) -> Iterator[Cells]:
    """The rows that are not blank."""
    # openpyxl gives formulas or their results, and only both tell a missing result from an empty cell.
    results = None
    with reported_as("bad_workbook", *_DAMAGE, RuntimeError):
        for number, cells in _stored_cells(worksheet):
            computed = cells
            if any(cell.data_type == "f" for cell in cells):
                results = results or _stored_cells(_load(file, computed=True)[worksheet.title])
                computed = next(row for at, row in results if at == number)
            values = {cell.column: _value(cell, result) for cell, result in zip(cells, computed, strict=True)}
            if last := max((column for column, value in values.items() if filled([value])), default=0):
                yield number, list(map(values.get, range(1, last + 1)))


def _value(cell: Any, result: Any) -> object:
    value = result.value
    if cell.data_type == "f" and value is None and result.data_type != "str":
        return Unreadable(getattr(cell.value, "text", cell.value))
    if result.data_type == "e":
        return Unreadable(value)
    if isinstance(value, str):
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value).replace("\r\n", "\n")
    if type(value) is int and set(result.number_format) == {"0"}:
        return str(value).zfill(len(result.number_format))
    return value
