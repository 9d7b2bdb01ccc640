"""A user's labelled comments, from a file or a data frame, for the commands that take them."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.outputs import HATE, NOT_HATE
from ohae.tables import STANDARD_INPUT, TEXT, Format, Row, read_table
from ohae.tables.cells import as_text, fold_label, quote
from ohae.tables.frames import FRAME, Frame, read_frame
from ohae.tables.headerless import read_headerless
from ohae.tables.row_warnings import RowWarnings
from ohae.text.normalise import fingerprint, normalise, text_id

Table = str | os.PathLike[str] | Frame

_USUAL_VALUES = {HATE: ("hate", "1", "true"), NOT_HATE: ("not_hate", "0", "false")}


@dataclass(frozen=True)
class LabelledLayout:
    """Which columns hold what, and what the labels mean. The fields are named as `ohae.audit`'s arguments."""

    column: str | int = TEXT
    label_column: str | int = "label"
    category_column: str | int | None = None
    header: bool = True
    """Without one, columns go by number from 1, and the default names stand for the first two."""
    hate_values: Sequence[object] | None = None
    not_hate_values: Sequence[object] | None = None
    other_labels: str | None = None
    """What a label means that is in neither list: `hate` or `not_hate`. With None it is an error."""
    label_separator: str | None = None
    """Splits a cell into several labels or categories. A cell that holds a list is always split."""
    encoding: str = "utf-8"
    sheet: str | None = None
    format: Format | None = None

    @cached_property
    def columns(self) -> list[str]:
        """Those of the text, of the label and, if there is one, of the category."""
        names = [str(name) for name in (self.column, self.label_column, self.category_column) if name is not None]
        return names if self.header else [{TEXT: "1", "label": "2"}.get(name, name) for name in names]

    @cached_property
    def meanings(self) -> dict[str, str]:
        """The class of each listed label."""
        if self.other_labels not in (None, HATE, NOT_HATE):
            raise OhaeError(f"the other labels must mean {HATE} or {NOT_HATE}, not {self.other_labels!r}")
        hate, not_hate = self._listed(HATE, self.hate_values), self._listed(NOT_HATE, self.not_hate_values)
        if both := hate.keys() & not_hate.keys():
            raise OhaeError(f"{quote(sorted(both))} cannot mean both hate and not_hate: name the labels for each")
        return hate | not_hate

    def _listed(self, meaning: str, values: object) -> dict[str, str]:
        listed = values if isinstance(values, list | tuple | set | range) else [] if values is None else [values]
        usual = () if meaning == self.other_labels else _USUAL_VALUES[meaning]
        return {fold_label(as_text(value)): meaning for value in listed or usual}

    def split(self, cell: str) -> list[str]:
        """The labels or categories in a cell."""
        values = cell.split(self.label_separator) if self.label_separator else [cell]
        if cell.startswith("["):
            with suppress(ValueError, RecursionError):
                values = [as_text(value) for value in json.loads(cell)]
        return list(dict.fromkeys(value.strip() for value in values if value.strip()))


def read_labelled(table: Table, layout: LabelledLayout, *, both_classes: bool = True) -> list[Record]:
    """Records labelled for `hate`, with the tag `categories` if the layout has that column.

    A row with several labels is hate if any of them is. Repeated and contradictory rows are kept, with a warning.
    """
    name, source, rows = _open(table, layout)
    text_column, label_column, *category_columns = layout.columns
    warnings, records = RowWarnings(name), []
    labels_by_text: dict[str, set[bool]] = {}
    for row in rows:
        # Text pasted from a web page has no-break spaces, which its owner sees as ordinary ones.
        text, label = row.cells[text_column].replace("\xa0", " ").strip(), row.cells[label_column].strip()
        if not normalise(text).strip():
            if label:
                raise OhaeError(f"{name}, row {row.number}: {text_column!r} is empty, but the row has a label")
            warnings.add("left out for having no text", row.number)
            continue
        is_hate = _is_hate(label, layout, f"{name}, row {row.number}: {label_column!r}")
        # The document comes from the text alone, so that editing other rows moves nothing between splits.
        record = Record(source, text_id(fingerprint(text)), text).labelled(hate=is_hate)
        for column in category_columns:
            record = record.tagged(categories=layout.split(normalise(row.cells[column]).strip()))
        if earlier := labels_by_text.setdefault(record.id, set()):
            same = earlier == {is_hate}
            warnings.add(f"repeats an earlier text{'' if same else ', with the opposite label'}", row.number)
        earlier.add(is_hate)
        records.append(record)

    classes = {HATE if record.labels[HATE] else NOT_HATE for record in records}
    if not classes:
        raise OhaeError(f"{name}: the file is empty: no row has a text")
    if both_classes and len(classes) == 1:
        raise OhaeError(f"{name}: only one class, since in every row {label_column!r} means {classes.pop()}")
    warnings.log()
    return records


def _open(table: Table, layout: LabelledLayout) -> tuple[str, str, Iterator[Row]]:
    """The table's name in messages, its name as a source, and its rows."""
    if len(set(layout.columns[:2])) == 1:
        raise OhaeError(f"the texts and the labels cannot both be in the column {layout.columns[0]!r}")
    columns = list(dict.fromkeys(layout.columns))
    if not isinstance(table, str | os.PathLike):
        return FRAME, FRAME, read_frame(table, columns, layout.header)
    path = Path(table)
    if path == STANDARD_INPUT and not layout.header:
        raise OhaeError("a table with no header cannot come from standard input: name a file")
    read = read_table if layout.header else read_headerless
    rows = read(path, columns, format=layout.format, encoding=layout.encoding, sheet=layout.sheet)
    return str(path), path.name, rows


def _is_hate(cell: str, layout: LabelledLayout, where: str) -> bool:
    meanings, labels = layout.meanings, layout.split(cell)
    if not labels:
        raise OhaeError(f"{where} is empty; expected one of {quote(list(meanings))}")
    unknown = [label for label in labels if fold_label(label) not in meanings]
    # Unsplit, "8,8" would pass as some other label.
    if joined := [label for label in unknown if any(fold_label(part) in meanings for part in label.split(","))]:
        raise OhaeError(f"{where} seems to hold several labels in {quote(joined)}: set the label separator to ','")
    if unknown and layout.other_labels is None:
        raise OhaeError(f"{where} has the unknown label {quote(unknown)}; expected one of {quote(list(meanings))}")
    return any(meanings.get(fold_label(label), layout.other_labels) == HATE for label in labels)
