"""A moderator's sheet, read back as labelled comments just as it was saved."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.moderate.sheets.source import Source, open_source
from ohae.moderate.sheets.words import VERDICT_COLUMNS, VERDICTS, spellings
from ohae.outputs import HATE
from ohae.tables import Row, fold
from ohae.tables.cells import fold_label, quote
from ohae.tables.frames import FRAME, read_frame
from ohae.tables.labelled import LabelledLayout, Table, read_labelled
from ohae.tables.writer import unguarded
from ohae.text.normalise import fingerprint, normalise, text_id

log = logging.getLogger(__name__)

VERDICT_TAG = "verdict"
"""On a record from a sheet: "random" or "uncertain" if it says how the row was chosen, and otherwise "triage"."""

_USUAL_LABELS = "label"
_CHOSEN_AS = {spelling: way for way in ("random", "uncertain") for spelling in spellings(way)}


def read_labelled_or_corrected(
    table: Table, layout: LabelledLayout, *, both_classes: bool = True, unlabelled_is_harmless: bool = False
) -> list[Record]:
    """`read_labelled`, unless the table has verdicts and no other column of labels is named.

    Rows with no verdict are left out, and the verdicts may all be of one class. With `unlabelled_is_harmless`, a table
    with neither labels nor verdicts is read as harmless texts.
    """
    named = fold(str(layout.label_column))
    if not layout.header or named not in (_USUAL_LABELS, *VERDICT_COLUMNS):
        return read_labelled(table, layout, both_classes=both_classes)
    with _opened(table, layout) as opened:
        has_labels = opened.column([_USUAL_LABELS]) is not None and named == _USUAL_LABELS
        if verdicts := opened.column(VERDICT_COLUMNS):
            if records := list(_corrected(opened, verdicts, layout)):
                if has_labels:
                    log.warning("%s: the labels are taken from %r, not from %r", opened.name, verdicts, _USUAL_LABELS)
                return records
            if not has_labels:
                raise OhaeError(f"{opened.name}: {verdicts!r} is empty in every row: fill in some verdicts first")
        if unlabelled_is_harmless and not has_labels and named == _USUAL_LABELS:
            log.warning("%s has no column %r, so every text is taken as harmless", opened.name, _USUAL_LABELS)
            texts = (row.cells[opened.text_column] for row in opened.rows([]))
            return [_record(opened.name, text, False) for text in texts if normalise(text).strip()]
        if isinstance(opened.table, Source):
            return read_labelled(opened.table.path, layout, both_classes=both_classes)
        return read_labelled(table, layout, both_classes=both_classes)


@dataclass(frozen=True)
class _Opened:
    """A file or a data frame whose columns are known."""

    name: str
    table: Source | Table
    columns: Sequence[str]
    text_column: str

    def column(self, choices: Iterable[str]) -> str | None:
        return next((name for choice in choices for name in self.columns if fold(name) == choice), None)

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        if isinstance(self.table, Source):
            return self.table.rows(columns)
        assert not isinstance(self.table, str | os.PathLike)
        return read_frame(self.table, [self.text_column, *columns])


@contextmanager
def _opened(table: Table, layout: LabelledLayout) -> Iterator[_Opened]:
    column = str(layout.column)
    if isinstance(table, str | os.PathLike):
        path = Path(table)
        with open_source(path, column, format=layout.format, encoding=layout.encoding, sheet=layout.sheet) as source:
            yield _Opened(str(path), source, source.columns, source.text_column)
    else:
        names = table if isinstance(table, Mapping) else getattr(table, "column_names", getattr(table, "columns", ()))
        yield _Opened(FRAME, table, list(map(str, names)), column)


def _corrected(opened: _Opened, verdicts: str, layout: LabelledLayout) -> Iterator[Record]:
    meanings = VERDICTS | {label: meaning == HATE for label, meaning in layout.meanings.items()}
    other = None if layout.other_labels is None else layout.other_labels == HATE
    chosen_as = opened.column(spellings("chosen_as"))
    for row in opened.rows([verdicts, *([chosen_as] if chosen_as else [])]):
        if not (verdict := fold_label(row.cells[verdicts])):
            continue
        where, text = f"{opened.name}, row {row.number}", unguarded(row.cells[opened.text_column])
        if (is_hate := meanings.get(verdict, other)) is None:
            raise OhaeError(f"{where}: unknown verdict {quote([verdict])}; expected one of {quote(list(meanings))}")
        if not normalise(text).strip():
            raise OhaeError(f"{where}: {opened.text_column!r} is empty, but the row has a verdict")
        way = _CHOSEN_AS.get(fold(row.cells[chosen_as]), "triage") if chosen_as else "triage"
        yield _record(opened.name, text, is_hate).tagged(**{VERDICT_TAG: way})


def _record(name: str, text: str, is_hate: bool) -> Record:
    text = text.replace("\xa0", " ").strip()
    return Record(Path(name).name, text_id(fingerprint(text)), text).labelled(hate=is_hate)
