"""The one reader of labelled comments: a column of labels or a sheet's verdicts, in a file or a data frame."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TypeVar

from ohae.errors import OhaeError
from ohae.outputs import HATE, NOT_HATE, OUTPUTS, with_implied
from ohae.tables.cells import TEXT, as_text, fold
from ohae.tables.problems import RowWarnings, quote
from ohae.tables.reader import Format, Row, Source, Table, open_table
from ohae.tables.verdicts import (
    CHOSEN_AS,
    HARMLESS,
    JUDGED_BY,
    KOREAN,
    MODEL_VERDICT,
    RANDOM,
    UNCERTAIN,
    VERDICT_COLUMNS,
    Verdicts,
    choices,
    fold_label,
    in_korean,
)
from ohae.tables.writer import unguarded
from ohae.text.normalise import fingerprint, normalise, text_id

log = logging.getLogger(__name__)

T = TypeVar("T")

LABEL = "label"
TRIAGE = "triage"

_FEW_VALUES = 100
_WAYS = {spelling: way for way in (RANDOM, UNCERTAIN) for spelling in (way, KOREAN[way])}
_USUAL_VALUES = {True: (HATE, "1", "true"), False: (NOT_HATE, "0", "false")}
_LABEL_HEADINGS = {"labels", "class", "target", "라벨", "레이블", "분류", "정답"}
_LABEL_WORDS = {"clean", "normal", "none", "offensive", "abusive", "hateful", "spam", "악플", "비혐오", "스팸"}
_YES_AND_NO = ({"0", "1"}, {"true", "false"}, {"yes", "no"}, {"y", "n"}, {"o", "x"}, {"예", "아니오"})


@dataclass(frozen=True)
class LabelledText:
    text: str
    labels: dict[str, bool]
    """By output, with all that the label implies. It may speak of only some outputs."""
    categories: Sequence[str] = ()
    chosen_as: str | None = None
    """For a sheet's verdict: `random` or `uncertain` if the sheet says how the row was chosen, or else `triage`."""
    by_model: str | None = None
    """The language model whose verdict this is, unless a person has changed it."""

    @property
    def document(self) -> str:
        return document_of(self.text)


@dataclass(frozen=True)
class LabelledLayout:
    """Which columns hold what, and what the labels mean. The fields are named as `ohae.audit`'s arguments."""

    column: str | int = TEXT
    label_column: str | int | None = None
    """By default a sheet's verdicts, or else `label`."""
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
        label = LABEL if self.label_column is None else self.label_column
        names = [str(name) for name in (self.column, label, self.category_column) if name is not None]
        return names if self.header else [{TEXT: "1", LABEL: "2"}.get(name, name) for name in names]

    @cached_property
    def meanings(self) -> dict[str, bool]:
        """Whether each listed label means that the output holds."""
        if self.other_labels not in (None, HATE, NOT_HATE):
            raise OhaeError(f"the other labels must mean {HATE} or {NOT_HATE}, not {self.other_labels!r}")
        hate, not_hate = self._listed(True, self.hate_values), self._listed(False, self.not_hate_values)
        if both := hate.keys() & not_hate.keys():
            raise OhaeError(f"{quote(sorted(both))} cannot mean both hate and not_hate: name the labels for each")
        return hate | not_hate

    @property
    def is_custom(self) -> bool:
        return any(each not in (None, [], ()) for each in (self.hate_values, self.not_hate_values, self.other_labels))

    def _listed(self, holds: bool, values: object) -> dict[str, bool]:
        listed = values if isinstance(values, list | tuple | set | range) else [] if values is None else [values]
        usual = () if self.other_labels == (HATE if holds else NOT_HATE) else _USUAL_VALUES[holds]
        return {fold_label(as_text(value)): holds for value in listed or usual}

    def split(self, cell: str) -> list[str]:
        """The labels or categories in a cell."""
        values = cell.split(self.label_separator) if self.label_separator else [cell]
        if cell.startswith("["):
            with suppress(ValueError, RecursionError):
                values = [as_text(value) for value in json.loads(cell)]
        return list(dict.fromkeys(value.strip() for value in values if value.strip()))

    def holds(self, cell: str) -> bool:
        """Whether any of the cell's labels means that the output holds. A ValueError says what is wrong with it."""
        if not (labels := self.split(cell.strip())):
            raise ValueError("is empty")
        unknown = [label for label in labels if fold_label(label) not in self.meanings]
        # Unsplit, "8,8" would pass as some other label.
        if joined := [each for each in unknown if any(fold_label(part) in self.meanings for part in each.split(","))]:
            raise ValueError(f"seems to hold several labels in {quote(joined)}, so set the label separator to ','")
        if unknown and self.other_labels is None:
            raise ValueError(f"has the unknown label {quote(unknown)}")
        return any(self.meanings.get(fold_label(label), self.other_labels == HATE) for label in labels)


def read_labelled(
    source: Source,
    layout: LabelledLayout,
    outputs: Iterable[str] = (),
    *,
    task: str = HATE,
    both_classes: bool = True,
    unlabelled_is_harmless: bool = False,
) -> list[LabelledText]:
    """The rows that have a label or a verdict. Repeated and contradictory ones are kept, with a warning.

    `outputs` are those that a label may name beside the built-in ones. `task` is the output that 1, 0 and the layout's
    own labels speak of, and with `both_classes` it must hold in some rows and not in others. With
    `unlabelled_is_harmless`, a table that has nothing like a label is read as harmless texts.
    """
    verdicts = Verdicts([*outputs, task])
    text_column, label_column, *categories = layout.columns
    if text_column == label_column:
        raise OhaeError(f"the texts and the labels cannot both be in the column {text_column!r}")
    if not layout.header and (named := [column for column in layout.columns if not column.isdecimal()]):
        raise OhaeError(f"without a header, columns go by number from 1, so {named[0]!r} names none")
    with open_table(
        source,
        [text_column],
        hints=[label_column, *VERDICT_COLUMNS],
        format=layout.format,
        encoding=layout.encoding,
        sheet=layout.sheet,
        header=layout.header,
    ) as table:
        column = _label_column(table, layout, verdicts, unlabelled_is_harmless)
        is_sheet = column is not None and fold(column) in VERDICT_COLUMNS
        notes = {name: table.find(name, KOREAN[name]) for name in (CHOSEN_AS, JUDGED_BY, MODEL_VERDICT) if is_sheet}
        labels = [column] if column else []
        rows = table.rows([text_column, *labels, *categories], list(filter(None, notes.values())))
        texts = list(with_texts(table.name, (r for r in rows if not is_sheet or r.cells[labels[0]].strip()), labels))
    if not texts:
        raise OhaeError(f"{table.name}: the file is empty: no row has a text")
    if column is None:
        return [LabelledText(text, dict.fromkeys(verdicts.outputs, False)) for text, _ in texts]

    parse, expected = _parser(layout, verdicts, task, is_sheet, {row.cells[column] for _, row in texts})
    found, warnings, earlier = [], RowWarnings(), dict[str, dict[str, bool]]()
    for text, row in texts:
        kinds = layout.split(normalise(row.cells[categories[0]]).strip()) if categories else ()
        each = LabelledText(text, dict(parsed(table.name, row, column, parse, expected)), kinds)
        if is_sheet:
            way, judge, said = (row.cells[name].strip() if name else "" for name in notes.values())
            by_model = judge if judge and fold(said) == fold(row.cells[column]) else None
            each = replace(each, text=unguarded(text), chosen_as=_WAYS.get(fold(way), TRIAGE), by_model=by_model)
        if (first := earlier.setdefault(each.text, each.labels)) is not each.labels:
            agrees = all(first.get(name, holds) == holds for name, holds in each.labels.items())
            warnings.add("repeated_text" if agrees else "contradicted_text", row.number)
        found.append(each)
    if both_classes and len(classes := {each.labels[task] for each in found if task in each.labels}) < 2:
        lacking = f"not_{task}" if True in classes else task
        what = "every verdict is of one class" if is_sheet else "only one class"
        raise OhaeError(f"{table.name}: {what}, since in no row {column!r} means {lacking}")
    warnings.log(table.name)
    return found


def with_texts(name: str, rows: Iterable[Row], label_columns: Sequence[str]) -> Iterator[tuple[str, Row]]:
    """Each row that has a text in its first cell. A label with no text is an error, since it may belong to another."""
    warnings = RowWarnings()
    for row in rows:
        column, cell = next(iter(row.cells.items()))
        # Text pasted from a web page has no-break spaces, which its owner sees as ordinary ones.
        if normalise(text := cell.replace("\xa0", " ").strip()).strip():
            yield text, row
        elif not row.lost and any(row.cells[each].strip() for each in label_columns):
            raise OhaeError(f"{name}, row {row.number}: {column!r} is empty, but the row has a label")
        else:
            warnings.add("no_text", row.number)
    warnings.log(name)


def parsed(name: str, row: Row, column: str, parse: Callable[[str], T], expected: Sequence[str]) -> T:
    try:
        return parse(row.cells[column])
    except ValueError as error:
        raise OhaeError(f"{name}, row {row.number}: {column!r} {error}; expected one of {quote(expected)}") from None


def document_of(text: str) -> str:
    """From the text alone, so that editing other rows moves nothing between splits."""
    return text_id(fingerprint(text))


def _label_column(table: Table, layout: LabelledLayout, verdicts: Verdicts, may_lack: bool) -> str | None:
    text, label, *_ = layout.columns
    if not layout.header or fold(label) not in (LABEL, *VERDICT_COLUMNS):
        return label
    labels, sheets = table.find(LABEL) if fold(label) == LABEL else None, table.find(*VERDICT_COLUMNS)
    if sheets and table.find("scores") and table.find("flags"):
        labels = None  # In a sheet of JSON Lines, `label` is the model's own answer.
    if labels and layout.label_column is not None:
        return labels
    if sheets and any(row.cells[sheets].strip() for row in table.rows([text], [sheets], quiet=True)):
        if labels:
            log.warning("%s: the labels are taken from %r, not from %r", table.name, sheets, labels)
        return sheets
    if sheets and not labels:
        raise OhaeError(f"{table.name}: {sheets!r} is empty in every row: fill in some verdicts first")
    if labels or fold(label) != LABEL:
        return labels or label
    if likely := _likely_labels(table, text, verdicts):
        raise OhaeError(
            f"{table.name}: no column is named {LABEL!r}, but {likely!r} seems to hold labels: name it as the label "
            f"column{', or delete it if every text is harmless' * may_lack}"
        )
    if not may_lack:
        return label
    log.warning("%s has no column %r, so every text is taken as harmless", table.name, LABEL)
    return None


def _likely_labels(table: Table, text_column: str, verdicts: Verdicts) -> str | None:
    """A column that by its heading or its values may say that some texts are not harmless."""
    values: dict[str, set[str]] = {name: set() for name in table.columns if name != table.find(text_column)}
    for row in table.rows([text_column], list(values), quiet=True):
        for name, found in values.items():
            if len(found) < _FEW_VALUES and row.cells[name].strip():
                found.add(row.cells[name])

    def is_label(word: str) -> bool:
        with suppress(ValueError):
            return word in _LABEL_WORDS or bool(verdicts.parse(word))
        return False

    for name, found in values.items():
        words = set(map(fold_label, found))
        by_heading = fold(name) in _LABEL_HEADINGS or LABEL in fold(name) or is_label(fold(name).removeprefix("is_"))
        if words and (by_heading or words in _YES_AND_NO or 2 * sum(map(is_label, words)) >= len(words)):
            return name
    return None


def _parser(
    layout: LabelledLayout, verdicts: Verdicts, task: str, is_sheet: bool, cells: set[str]
) -> tuple[Callable[[str], dict[str, bool]], list[str]]:
    """From a cell to labels by output, and what a cell may hold."""
    listed = layout.meanings
    if not layout.is_custom:
        listed = {"1": True, "true": True, "0": False, "false": False}
        # In a file of just two classes, hate and not_hate stand for those of the task that the user named.
        standing_in = {HATE: True, in_korean(HATE): True, NOT_HATE: False}
        if task in OUTPUTS and set(map(fold_label, cells)) <= {*listed, *standing_in, f"not_{task}", KOREAN[HARMLESS]}:
            listed |= standing_in

    @cache
    def parse(cell: str) -> dict[str, bool]:
        words = layout.split(cell.strip())
        if words and all(fold_label(word) in listed for word in words):
            return with_implied({task: any(listed[fold_label(word)] for word in words)})
        if not layout.is_custom:
            return verdicts.parse(",".join(words))
        with suppress(ValueError):
            if is_sheet:
                return verdicts.parse(",".join(words))
        return with_implied({task: layout.holds(cell)})

    return parse, list(listed) if layout.is_custom else ["1", "0", *choices(verdicts.outputs)]
