"""Excel workbooks, a row at a time."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import is_not
from typing import IO, Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL

from ohae.tables.body import select
from ohae.tables.cells import MAX_TEXT_CHARACTERS, RawRow, TableError, Unreadable, filled, fold, quote
from ohae.tables.header import MAX_HEADER_ROW, likeliest_header, likelihood, names_all, wider_header

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_ROWS = 1_048_576
"""Excel's own limit."""

# Room for the longest text with every character as an XML entity.
_MAX_CELL_BYTES = 10 * MAX_TEXT_CHARACTERS
_CHUNK_BYTES = 1 << 20
_STRICT_NAMESPACE = b"purl.oclc.org/ooxml/spreadsheetml/main"
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
# What openpyxl lets through from a bad archive or bad XML (a SyntaxError).
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, TypeError, SyntaxError)


def read_workbook(file: IO[bytes], columns: Sequence[str], sheet: str | None) -> Iterator[RawRow]:
    """The wanted cells of `sheet`, or of the one visible sheet that has the columns."""
    # These warnings are about styles and extensions that saving would lose, and nothing is saved.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    try:
        _check_archive(file)
        tables = {}
        for worksheet in _candidates(_load(file, computed=False), sheet):
            rows = _rows(worksheet, file)
            top = list(islice(rows, MAX_HEADER_ROW))
            header = likeliest_header(top, columns)
            tables[worksheet.title] = wider_header(top, header, columns) or header, chain(top, rows)
        complete = [title for title, (header, _) in tables.items() if names_all(header, columns)]
        if len(complete) > 1:
            raise TableError(f"the sheets {quote(complete)} all have these columns: name one with `sheet`")
        header, body = max(tables.values(), key=lambda table: likelihood(table[0], columns))
        yield from select((row for row in body if row[0] > header[0]), header, columns)
    except _DAMAGE as error:
        raise TableError(
            "not an xlsx workbook, or one that is damaged or locked by a password or DRM: save a plain copy as .xlsx"
        ) from error


def _check_archive(file: IO[bytes]) -> None:
    """Refuse what openpyxl would take for damage, or would hold in memory before any limit could apply."""
    with zipfile.ZipFile(file) as archive:
        # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
        size = sum(entry.file_size for entry in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise TableError(f"unpacks to {size:,} bytes, over the limit of {MAX_UNPACKED_BYTES:,}: save it as CSV")
        for entry in archive.infolist():
            with archive.open(entry) as part:
                if entry.filename.endswith("workbook.xml") and _STRICT_NAMESPACE in part.read(_CHUNK_BYTES):
                    raise TableError('a Strict Open XML workbook cannot be read: save it as "Excel Workbook (.xlsx)"')
                if entry.filename.endswith(".xml") and entry.file_size > _MAX_CELL_BYTES:
                    _check_cell_sizes(part)


def _check_cell_sizes(part: IO[bytes]) -> None:
    since_tag = 0
    while chunk := part.read(_CHUNK_BYTES):
        since_tag = 0 if b"<" in chunk else since_tag + len(chunk)
        if since_tag > _MAX_CELL_BYTES:
            raise TableError(f"a cell is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters")


def _load(file: IO[bytes], computed: bool) -> Any:
    return load_workbook(file, read_only=True, data_only=computed, keep_links=False)


def _candidates(workbook: Any, sheet: str | None) -> list[Any]:
    if sheet is None:
        return [worksheet for worksheet in workbook.worksheets if worksheet.sheet_state == "visible"]
    if named := [worksheet for worksheet in workbook.worksheets if fold(worksheet.title) == fold(sheet)]:
        return named
    raise TableError(f"no sheet named {sheet!r}; found {quote(workbook.sheetnames)}")


def _stored_cells(worksheet: Any) -> Iterator[tuple[int, list[Any]]]:
    """Each row without the padding that openpyxl adds, which may be thousands of cells wide."""
    worksheet.reset_dimensions()  # Some programs declare too few rows.
    for number, cells in enumerate(worksheet.iter_rows(), start=1):
        if number > MAX_ROWS:
            raise TableError(f"the sheet {worksheet.title!r} goes past Excel's limit of {MAX_ROWS:,} rows")
        if cells:
            yield number, list(filter(partial(is_not, EMPTY_CELL), cells))


def _rows(worksheet: Any, file: IO[bytes]) -> Iterator[RawRow]:
    """The rows that are not blank. Columns come in the order of their first use, so unused ones take no room."""
    places: dict[int, int] = {}
    # openpyxl gives formulas or their results, and only both tell a missing result from an empty cell.
    results = None
    for number, cells in _stored_cells(worksheet):
        computed = cells
        if any(cell.data_type == "f" for cell in cells):
            results = results or _stored_cells(_load(file, computed=True)[worksheet.title])
            computed = next(row for at, row in results if at == number)
        values = {
            places.setdefault(cell.column, len(places)): value
            for cell, result in zip(cells, computed, strict=True)
            if (value := _value(result, cell.data_type == "f")) is not None
        }
        if filled(values.values()):
            yield number, [values.get(place) for place in range(max(values) + 1)]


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
