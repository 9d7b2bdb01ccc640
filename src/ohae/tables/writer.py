"""Writing a sheet's rows as a workbook or as CSV, so that a spreadsheet shows every text as text."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ohae.errors import OhaeError

Cells = Sequence[str | float | None]

_EXCEL_ROWS = 1_048_576
_EXCEL_CELL = 32_767
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_FORMULA_SIGNS = ("=", "+", "-", "@")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Column:
    heading: str
    width: int = 14
    """In a workbook, in characters. A wide column wraps its text."""
    choices: tuple[str, ...] = ()
    """What a workbook offers in each cell."""


def write_csv(path: Path, columns: Sequence[Column], rows: Iterable[Cells]) -> None:
    # Excel needs the byte-order mark to read UTF-8, and the quotation marks where its separator is a semicolon.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow([_guarded(column.heading) for column in columns])
        writer.writerows([_guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def unguarded(cell: str) -> str:
    """A text without the apostrophe that `write_csv` put before it."""
    return cell[1:] if cell.startswith("'") and _guarded(cell[1:]) == cell else cell


def _guarded(cell: str) -> str:
    is_formula = unicodedata.normalize("NFKC", cell.lstrip()[:1]) in _FORMULA_SIGNS and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def write_workbook(path: Path, columns: Sequence[Column], rows: Iterable[Cells], title: str) -> None:
    """Rows go to disk as they come."""
    from openpyxl import Workbook
    from openpyxl.cell import Cell, WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(title)
    sheet.freeze_panes = "A2"
    letters = [get_column_letter(number) for number in range(1, len(columns) + 1)]
    for letter, column in zip(letters, columns, strict=True):
        sheet.column_dimensions[letter].width = column.width

    def text_cell(bold: bool = False) -> Cell:
        cell = WriteOnlyCell(sheet)
        # This format keeps it text when someone edits it.
        cell.number_format, cell.alignment = "@", Alignment(wrap_text=True, vertical="top")
        if bold:
            cell.font = Font(bold=True)
        return cell

    def holding(cell: Cell, text: str, number: int) -> Cell:
        cell.value = _storable(text, number)
        cell.data_type = "s"  # Or openpyxl would store a formula or an error.
        return cell

    # A row is written out as it is appended, so a column needs only one styled cell.
    styled, last = [text_cell() for _ in columns], 1
    try:
        sheet.append([holding(text_cell(bold=True), column.heading, 1) for column in columns])
        for last, row in enumerate(rows, start=2):
            if last > _EXCEL_ROWS:
                raise OhaeError(f"a workbook holds at most {_EXCEL_ROWS:,} rows: write .csv, or only the flagged rows")
            cells = zip(styled, row, strict=True)
            sheet.append([(holding(c, v, last) if v else None) if isinstance(v, str) else v for c, v in cells])
    except BaseException:
        sheet.close()  # Or openpyxl prints errors of its own as it is collected.
        raise
    sheet.auto_filter.ref = f"A1:{letters[-1]}{last}"  # Its buttons sort whole rows.
    for letter, column in zip(letters, columns, strict=True):
        if column.choices:
            choices = DataValidation(type="list", formula1=f'"{",".join(column.choices)}"', allow_blank=True)
            choices.add(f"{letter}2:{letter}{max(last, 2)}")
            sheet.data_validations.append(choices)
    workbook.save(path)


def _storable(text: str, row: int) -> str:
    stored = _CONTROL.sub(lambda found: f"_x{ord(found[0]):04X}_", _NOT_XML.sub("\ufffd", text))
    if len(stored) > _EXCEL_CELL:
        raise OhaeError(f"row {row} of the sheet has a cell over Excel's {_EXCEL_CELL:,} characters: write .jsonl")
    return stored
