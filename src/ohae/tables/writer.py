"""Writing rows as a workbook or as CSV, so that a spreadsheet shows every text as text."""

import codecs
import csv
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain, islice, product
from string import ascii_uppercase
from typing import IO

from ohae.tables.problems import TableError

Cells = Sequence[str | float | None]

EXCEL_ROWS = 1_048_576
_EXCEL_COLUMNS = 16_384
_EXCEL_CELL = 32_767
_EXCEL_LIST = 255
_ZIP_BYTES = 2_000_000_000
# Excel reads _x000D_ as a character, so an underscore that would start such a code needs a code itself.
_NEEDS_CODE = re.compile("[\x00-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)")
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
# After any spaces, controls or invisible characters. Some spreadsheets take the wide and small forms too.
_FORMULA = re.compile(r"[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]*[-=+@\uff0d\uff1d\uff0b\uff20\ufe62\ufe63\ufe66\ufe6b]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


@dataclass(frozen=True)
class Column:
    heading: str
    width: int = 14
    """In a workbook, in characters. A longer text wraps."""
    choices: tuple[str, ...] = ()
    """What a workbook offers in each cell. Anything else may be typed too."""


def guarded(text: str) -> str:
    """For CSV and TSV: with an apostrophe in front if a spreadsheet would run it, as it does even inside quotes."""
    is_formula = _FORMULA.match(text) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guarded(cell[1:]) == cell else cell


def write_csv(file: IO[bytes], columns: Sequence[Column], rows: Iterable[Cells]) -> None:
    # Excel needs the byte-order mark to read UTF-8, and the quotation marks where its separator is a semicolon.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file, "backslashreplace"), quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([[column.heading for column in columns]], rows):
        writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in row])


def write_workbook(file: IO[bytes], columns: Sequence[Column], rows: Iterable[Cells], title: str) -> None:
    """Each row goes straight into `file`. openpyxl and XlsxWriter would first put it in a named temporary file."""
    if len(columns) > _EXCEL_COLUMNS:
        raise TableError("over_excel", what="columns", limit=_EXCEL_COLUMNS)
    names = ("".join(each) for length in (1, 2, 3) for each in product(ascii_uppercase, repeat=length))
    by_letter = dict(zip(islice(names, len(columns)), columns, strict=True))
    # Excel takes only a short list in a drop-down itself, so the choices of a longer one go on a hidden sheet.
    long_lists = [column.choices for column in columns if len(",".join(column.choices)) > _EXCEL_LIST]
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, part in _package([title, *(f"list{number}" for number, _ in enumerate(long_lists))]).items():
            archive.writestr(name, _XML + part)
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            size = 0
            for piece in _sheet(by_letter, rows, long_lists):
                if (size := size + sheet.write(piece.encode())) > _ZIP_BYTES:
                    raise TableError("over_excel", what="bytes", limit=_ZIP_BYTES)
        for number, choices in enumerate(long_lists, start=2):
            part = "".join(_sheet({"A": Column("")}, ([choice] for choice in choices), []))
            archive.writestr(f"xl/worksheets/sheet{number}.xml", part)


def _sheet(columns: dict[str, Column], rows: Iterable[Cells], long_lists: list[tuple[str, ...]]) -> Iterator[str]:
    yield f'{_XML}<worksheet xmlns="{_MAIN}">{_FROZEN_HEADER}<cols>'
    for at, column in enumerate(columns.values(), start=1):
        yield f'<col min="{at}" max="{at}" width="{column.width}" customWidth="1"/>'
    yield "</cols><sheetData>"
    for last, row in enumerate(chain([[column.heading for column in columns.values()]], rows), start=1):
        if last > EXCEL_ROWS:
            raise TableError("over_excel", what="rows", limit=EXCEL_ROWS)
        cells = (_cell(letter, last, value) for letter, value in zip(columns, row, strict=True) if value not in _EMPTY)
        yield f'<row r="{last}">{"".join(cells)}</row>'
    yield f'</sheetData><autoFilter ref="A1:{list(columns)[-1]}{last}"/>'  # Its buttons sort whole rows.
    if offering := {letter: column.choices for letter, column in columns.items() if column.choices}:
        yield f'<dataValidations count="{len(offering)}">'
        for letter, choices in offering.items():
            source = f'"{",".join(choices)}"'
            if choices in long_lists:
                source = f"'list{long_lists.index(choices)}'!$A$2:$A${len(choices) + 1}"
            yield f'<dataValidation type="list" allowBlank="1" sqref="{letter}2:{letter}{max(last, 2)}">'
            yield f"<formula1>{escape(source, quote=False)}</formula1></dataValidation>"
        yield "</dataValidations>"
    yield "</worksheet>"


def _cell(letter: str, row: int, value: str | float | None) -> str:
    if not isinstance(value, str):
        return f'<c r="{letter}{row}"><v>{value}</v></c>'
    if len(value) > _EXCEL_CELL:
        raise TableError("over_excel", row, what="characters in a cell", limit=_EXCEL_CELL)
    text = escape(_NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", _NOT_XML.sub("\ufffd", value)), quote=False)
    style = 2 if row == 1 else 1
    return f'<c r="{letter}{row}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _package(titles: Sequence[str]) -> dict[str, str]:
    """The parts around the sheets, of which only the first is visible."""
    sheets = {f"worksheets/sheet{number}.xml": "worksheet" for number in range(1, len(titles) + 1)}
    parts = sheets | {"styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{part}" ContentType="{_TYPE}.{kind}+xml"/>'
        for part, kind in (parts | {"workbook.xml": "sheet.main"}).items()
    )
    listed = "".join(
        f'<sheet name="{escape(title)}" sheetId="{at}" state="{"hidden" if at > 1 else "visible"}" r:id="rId{at}"/>'
        for at, title in enumerate(titles, start=1)
    )

    def relationships(targets: dict[str, str]) -> str:
        links = (
            f'<Relationship Id="rId{at}" Type="{_OFFICE}/{kind}" Target="{target}"/>'
            for at, (target, kind) in enumerate(targets.items(), start=1)
        )
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(links)}</Relationships>'

    return {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">{_DEFAULT_TYPES}{types}</Types>',
        "_rels/.rels": relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": relationships(parts),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_OFFICE}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{listed}</sheets></workbook>",
        "xl/styles.xml": _STYLES,
    }


_EMPTY = ("", None)
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_DEFAULT_TYPES = (
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
)
_FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
)
# Styles 1 and 2, a cell and a heading, have the format 49, which keeps a text as text when someone edits it.
_TEXT_STYLE = (
    '<xf numFmtId="49" fontId="{}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" '
    'applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>'
)
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}"><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2">'
    '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    f"{_TEXT_STYLE.format(0)}{_TEXT_STYLE.format(1)}</cellXfs>"
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
