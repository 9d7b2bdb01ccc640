"""A review sheet for colleagues who work in a spreadsheet: writing it, and reading their verdicts back."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from ohae.corpora.tables import fold, read_table
from ohae.corpora.tables.cells import quote
from ohae.errors import OhaeError
from ohae.files import replacing
from ohae.sampling.review import Sentence
from ohae.sampling.verdicts import JUDGEMENTS, Judge, Verdict, prevailing

_WIDTHS = {"sentence": 90, "verdict": 12, "keyword": 14, "domain": 14, "origin": 12, "id": 22}
# Without letters in front, Excel reads an id such as 123456789e012345 as a number and rounds it.
_ID_PREFIX = "id-"
_ID = re.compile(rf"{_ID_PREFIX}([0-9a-f]{{16}})")
_ANSWERS = {answer: judgement for key, judgement in enumerate(JUDGEMENTS, start=1) for answer in (judgement, str(key))}


def write_sheet(path: Path, sentences: Sequence[Sentence]) -> None:
    writers = {".xlsx": _write_workbook, ".csv": _write_csv}
    if path.suffix.lower() not in writers:
        raise OhaeError(f"{path}: a review sheet's name ends in .xlsx or .csv")
    if path.exists():
        raise OhaeError(f"{path} exists and may hold someone's verdicts: choose another name")
    rows = [[s.marked, "", s.keyword, s.domain, s.origin, _ID_PREFIX + s.id] for s in sentences]
    with replacing(path) as scratch:
        writers[path.suffix.lower()](scratch, [list(_WIDTHS), *rows])


def _write_csv(path: Path, rows: Sequence[Sequence[str]]) -> None:
    # Excel needs the byte-order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(
            [f"'{cell}" if fold(cell).startswith(("=", "+", "-", "@")) else cell for cell in row] for row in rows
        )


def _write_workbook(path: Path, rows: Sequence[Sequence[str]]) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "review", "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate(rows, start=1):
        for column, text in enumerate(row, start=1):
            cell = sheet.cell(number, column, text or None)
            # The type keeps it text in the file, and the format keeps it text when someone edits it.
            cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
    for column, width in enumerate(_WIDTHS.values(), start=1):
        sheet.cell(1, column).font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = width
    choices = DataValidation(type="list", formula1=f'"{",".join(JUDGEMENTS)}"', allow_blank=True)
    choices.add(f"B2:B{max(len(rows), 2)}")
    sheet.add_data_validation(choices)
    workbook.save(path)


def read_sheet(path: Path, by: Judge, encoding: str = "utf-8") -> dict[str, Verdict]:
    """The verdicts that were filled in, by `Record.id`."""
    verdicts: dict[str, Verdict] = {}
    for row in read_table(path, ["id", "verdict"], encoding=encoding):
        if not (answer := fold(row.cells["verdict"])):
            continue
        if answer not in _ANSWERS:
            raise OhaeError(
                f"{path}, row {row.number}: unknown verdict {quote([row.cells['verdict']])}; "
                f"expected one of {quote(list(_ANSWERS))}"
            )
        if not (key := _ID.fullmatch(fold(row.cells["id"]))):
            raise OhaeError(f"{path}, row {row.number}: {quote([row.cells['id']])} is not an id from an exported sheet")
        verdict = Verdict(_ANSWERS[answer], by)
        verdicts[key[1]] = prevailing(verdicts.get(key[1], verdict), verdict)
    if not verdicts:
        raise OhaeError(f"{path}: the 'verdict' column is empty in every row")
    return verdicts
