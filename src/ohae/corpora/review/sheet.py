"""A review sheet for colleagues who work in a spreadsheet: writing it, and reading their verdicts back."""

import csv
import logging
import re
from collections.abc import Container, Sequence
from pathlib import Path

from ohae.corpora.review.queue import Sentence
from ohae.corpora.review.verdicts import JUDGEMENTS, Judgement
from ohae.errors import OhaeError
from ohae.files import replacing
from ohae.tables import Row, fold, read_table
from ohae.tables.cells import fold_label, quote
from ohae.tables.header import MissingColumnError
from ohae.text.normalise import fingerprint, text_id

log = logging.getLogger(__name__)

_WIDTHS = {"sentence": 90, "verdict": 12, "keyword": 14, "domain": 14, "origin": 12, "id": 22}
# Without letters in front, Excel reads an id such as 123456789e012345 as a number and rounds it.
_ID_PREFIX = "id-"
_ID = re.compile(rf"{_ID_PREFIX}([0-9a-f]{{16}})")
_ANSWERS = {answer: judgement for key, judgement in enumerate(JUDGEMENTS, start=1) for answer in (judgement, str(key))}


def write_sheet(path: Path, sentences: Sequence[Sentence]) -> None:
    """Write a new workbook or CSV file with a row per sentence and an empty column of verdicts."""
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
    sheet.auto_filter.ref = sheet.dimensions  # Its buttons sort whole rows.
    choices = DataValidation(type="list", formula1=f'"{",".join(JUDGEMENTS)}"', allow_blank=True)
    choices.add(f"B2:B{max(len(rows), 2)}")
    sheet.add_data_validation(choices)
    workbook.save(path)


def read_sheet(
    path: Path, drawn: Sequence[Sentence], judged: Container[str], encoding: str = "utf-8", sheet: str | None = None
) -> dict[str, Judgement]:
    """The verdicts that were filled in, by `Record.id`. `judged` holds the ids that already have a verdict."""
    sentences = {sentence.id: sentence for sentence in drawn}
    verdicts: dict[str, Judgement] = {}
    first_rows: dict[str, int] = {}
    for row in _read_rows(path, encoding, sheet):
        if not (answer := fold_label(row.cells["verdict"])):
            continue
        place, written_id = f"{path}, row {row.number}", quote([row.cells["id"]])
        if answer not in _ANSWERS:
            raise OhaeError(
                f"{place}: unknown verdict {quote([row.cells['verdict']])}; expected one of {quote(list(_ANSWERS))}"
            )
        if not (match := _ID.fullmatch(fold(row.cells["id"]))):
            raise OhaeError(f"{place}: {written_id} is not an id from an exported sheet")
        key, shown = match[1], row.cells.get("sentence")
        if shown is None or not _is_sentence(shown, key, sentences.get(key), encoding):
            if key not in sentences and key not in judged:
                raise OhaeError(f"{place}: no drawn sentence has the id {written_id}: correct it, or delete the row")
            if shown is not None:
                raise OhaeError(
                    f"{place}: {quote([shown])} is not the sentence that was exported with {written_id}: "
                    "it was edited, or a column was sorted without the others"
                )
        first_rows.setdefault(key, row.number)
        if verdicts.setdefault(key, _ANSWERS[answer]) != _ANSWERS[answer]:
            raise OhaeError(
                f"{place}: the sentence is {_ANSWERS[answer]} here but {verdicts[key]} in row {first_rows[key]}: "
                "keep one of them"
            )
    if not verdicts:
        raise OhaeError(f"{path}: the 'verdict' column is empty in every row")
    return verdicts


def _read_rows(path: Path, encoding: str, sheet: str | None) -> list[Row]:
    try:
        return list(read_table(path, ["id", "verdict", "sentence"], encoding=encoding, sheet=sheet))
    except OhaeError as error:
        if not isinstance(error.__cause__, MissingColumnError):
            raise
        rows = list(read_table(path, ["id", "verdict"], encoding=encoding, sheet=sheet))
        log.warning("%s has no 'sentence' column, so its ids cannot be checked against their sentences", path)
        return rows


def _is_sentence(shown: str, key: str, drawn: Sentence | None, encoding: str) -> bool:
    """Whether a cell holds the sentence with this id, which may have left the sets since it was exported."""
    if drawn is None:
        text = shown.replace("【", "", 1).replace("】", "", 1)
        return key in (text_id(text), text_id(text.removeprefix("'")))
    # Excel saves a question mark for each character that the encoding lacks.
    saved = drawn.marked.encode(encoding, "replace").decode(encoding)
    return fingerprint(shown) in (fingerprint(drawn.marked), fingerprint(saved))
