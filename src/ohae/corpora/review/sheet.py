"""A review sheet for colleagues who work in a spreadsheet: writing it, and reading their verdicts back."""

import logging
import re
from collections.abc import Container, Sequence
from pathlib import Path

from ohae.corpora.review.queue import Sentence
from ohae.corpora.review.verdicts import JUDGEMENTS, Judgement
from ohae.errors import OhaeError
from ohae.files import replacing
from ohae.tables import Row, fold, open_table
from ohae.tables.problems import naming, quote
from ohae.tables.verdicts import fold_label
from ohae.tables.writer import Column, write_csv, write_workbook
from ohae.text.normalise import fingerprint, text_id

log = logging.getLogger(__name__)

_WIDTHS = {"sentence": 90, "verdict": 12, "keyword": 14, "domain": 14, "origin": 12, "id": 22}
# Without letters in front, Excel reads an id such as 123456789e012345 as a number and rounds it.
_ID_PREFIX = "id-"
_ID = re.compile(rf"{_ID_PREFIX}([0-9a-f]{{16}})")
_ANSWERS = {answer: judgement for key, judgement in enumerate(JUDGEMENTS, start=1) for answer in (judgement, str(key))}


def write_sheet(path: Path, sentences: Sequence[Sentence]) -> None:
    """Write a new workbook or CSV file with a row per sentence and an empty column of verdicts."""
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise OhaeError(f"{path}: a review sheet's name ends in .xlsx or .csv")

    def check() -> None:
        if path.exists():
            raise OhaeError(f"{path} exists and may hold someone's verdicts: choose another name")

    check()
    columns = [Column(name, width, JUDGEMENTS if name == "verdict" else ()) for name, width in _WIDTHS.items()]
    rows = [[s.marked, "", s.keyword, s.domain, s.origin, _ID_PREFIX + s.id] for s in sentences]
    with replacing(path, check) as scratch, scratch.open("wb") as file, naming(str(path)):
        if path.suffix.lower() == ".csv":
            write_csv(file, columns, rows)
        else:
            write_workbook(file, columns, rows, "review")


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
    with open_table(path, ["id", "verdict"], hints=["sentence"], encoding=encoding, sheet=sheet) as table:
        if table.find("sentence"):
            return list(table.rows(["id", "verdict", "sentence"]))
        log.warning("%s has no 'sentence' column, so its ids cannot be checked against their sentences", path)
        return list(table.rows(["id", "verdict"]))


def _is_sentence(shown: str, key: str, drawn: Sentence | None, encoding: str) -> bool:
    """Whether a cell holds the sentence with this id, which may have left the sets since it was exported."""
    if drawn is None:
        text = shown.replace("【", "", 1).replace("】", "", 1)
        return key in (text_id(text), text_id(text.removeprefix("'")))
    # Excel saves a question mark for each character that the encoding lacks.
    saved = drawn.marked.encode(encoding, "replace").decode(encoding)
    return fingerprint(shown) in (fingerprint(drawn.marked), fingerprint(saved))
