"""A user's own file as a source of records."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self, cast

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from ohae.corpora.aihub import read_dialogues
from ohae.corpora.records import Record, Tags
from ohae.corpora.tasks import CLASSES
from ohae.corpora.uses import CHALLENGE, LABELLED, SENTIMENT, SUPPLEMENTARY
from ohae.errors import OhaeError
from ohae.outputs import HATE, NOT_HATE, with_implied
from ohae.settings import Name, Settings
from ohae.tables import TEXT, Format, read_table
from ohae.tables.labelled import LabelledLayout, document_of, parsed, with_texts
from ohae.tables.problems import RowWarnings, quote
from ohae.tables.verdicts import HARMLESS, fold_label
from ohae.text.normalise import normalise

_LABELS = "labels"
_TAG_CLASSES = {SENTIMENT: ("negative", "neutral", "positive")} | CLASSES


def _listed(value: Any) -> Any:
    return value if isinstance(value, bool | list | tuple) else [value]


Labels = Annotated[StrictBool | tuple[StrictBool | str, ...], BeforeValidator(_listed)]
"""YAML gives one label or a list of them, and reads `1` and `true` as a number and a boolean."""


def _folded(labels: Labels) -> set[str]:
    return {fold_label(str(label)) for label in ([labels] if isinstance(labels, bool) else labels)}


class OutputColumn(Settings):
    """Where a file says whether an output holds. An empty cell says nothing of it."""

    column: str
    present: Labels = ("1", "true")
    absent: Labels = ("0", "false")

    @model_validator(mode="after")
    def _check_labels(self) -> Self:
        if not (present := _folded(self.present)) or not (absent := _folded(self.absent)) or present & absent:
            raise ValueError("present and absent each need a label, and can share none")
        return self


class FileSource(Settings):
    """A file, what it is for, and which of its columns hold what."""

    path: Path
    use: Name
    """What the rows are for. One of `uses.USES`, or a test domain."""
    format: Format | Literal["aihub"] | None = None
    text: str = TEXT
    label: str | None = None
    hate: Labels = ()
    not_hate: Labels = ()
    outputs: dict[Name, OutputColumn] = Field(default_factory=dict)
    """Those beside `hate`, whether built in or the user's own."""
    group: str | None = None
    tags: dict[Name, str] = Field(default_factory=dict)
    encoding: str = "utf-8"
    sheet: str | None = None

    @model_validator(mode="after")
    def _check_labels(self) -> Self:
        hate, not_hate = _folded(self.hate), _folded(self.not_hate)
        if len({self.label is not None, bool(hate), bool(not_hate)}) > 1:
            raise ValueError("label, hate and not_hate go together: name the column and the labels that mean each")
        if both := hate & not_hate:
            raise ValueError(f"{quote(sorted(both))} cannot mean both hate and not_hate")
        if HATE in self.outputs:
            raise ValueError(f"the output {HATE} comes from label, hate and not_hate")
        if taken := [name for name in self.outputs if name == HARMLESS or name.startswith("not_")]:
            raise ValueError(f"{taken[0]} cannot name an output, since it has a meaning in a verdict")
        if self.use == SUPPLEMENTARY:
            if self.label is None and not self.outputs:
                raise ValueError(f"a {self.use} file needs label, hate and not_hate, or outputs")
        elif self.use in (LABELLED, CHALLENGE):
            if self.label is None and not {"bias", "hate"} <= self.tags.keys():
                raise ValueError(f"a {self.use} file needs label, hate and not_hate, or the tags bias and hate")
        elif self.label is not None or self.outputs:
            uses = f"{LABELLED}, {SUPPLEMENTARY} and {CHALLENGE}"
            raise ValueError(f"only the uses {uses} take a label, and this use is {self.use!r}")
        if self.use == SENTIMENT and SENTIMENT not in self.tags:
            raise ValueError(f"a {SENTIMENT} file needs the tag {SENTIMENT}")
        if _LABELS in self.tags:
            raise ValueError(f"the tag {_LABELS} comes from label, hate and not_hate")
        if self.format == "aihub" and (len(self.columns) > 1 or self.sheet or self.text != TEXT):
            raise ValueError("format: aihub has no columns or sheets to name")
        return self

    @property
    def columns(self) -> list[str]:
        outputs = (output.column for output in self.outputs.values())
        return [self.text, *filter(None, [self.label, *outputs, *self.tags.values(), self.group])]


def read_file_source(name: str, source: FileSource) -> Iterator[Record]:
    """Stream the file's rows as records. An empty or single-class file raises once it has been read through."""
    if source.format == "aihub":
        for dialogue in read_dialogues(source.path, source.encoding):
            document = document_of(" ".join(dialogue))
            yield from (Record(name, document, utterance) for utterance in dialogue)
        return

    file = str(source.path)
    class_tags = {tag: column for tag, column in source.tags.items() if tag in _TAG_CLASSES}
    labels = [] if source.label is None else [source.label]
    layout = _layout(source.hate, source.not_hate)
    outputs = {output: (each.column, _layout(each.present, each.absent)) for output, each in source.outputs.items()}
    rows = read_table(source.path, source.columns, format=source.format, encoding=source.encoding, sheet=source.sheet)
    classes: set[str] = set()
    never_present = set(outputs)
    warnings = RowWarnings()
    for text, row in with_texts(file, rows, [*labels, *class_tags.values()]):
        tags = {tag: row.cells[column].strip() for tag, column in source.tags.items()}
        for tag, column in class_tags.items():
            tags[tag] = parsed(file, row, column, partial(_class_among, _TAG_CLASSES[tag]), _TAG_CLASSES[tag])
        group = normalise(row.cells[source.group]).strip() if source.group else ""
        if source.group and not group:
            warnings.add("no_group", row.number)
        record = Record(name, group or document_of(text), text, cast(Tags, tags))
        if further := {
            output: parsed(file, row, column, its.holds, list(its.meanings))
            for output, (column, its) in outputs.items()
            if row.cells[column].strip()
        }:
            record = record.labelled(**with_implied(further))
            never_present -= {output for output, holds in further.items() if holds}
        if source.label is None:
            classes.add(" and ".join(f"{column!r} means {tags[tag]}" for tag, column in class_tags.items()))
            yield record
        else:
            is_hate = parsed(file, row, source.label, layout.holds, list(layout.meanings))
            classes.add(f"{source.label!r} means {HATE if is_hate else NOT_HATE}")
            yield record.labelled(hate=is_hate)

    if not classes:
        raise OhaeError(f"{file}: the file is empty: no row has a text")
    if len(classes) == 1 and source.use in (LABELLED, CHALLENGE, SENTIMENT):
        raise OhaeError(f"{file}: only one class, since in every row {classes.pop()}")
    if never_present:
        raise OhaeError(f"{file}: in no row does {outputs[min(never_present)][0]!r} mean {min(never_present)}")
    warnings.log(file)


def _layout(present: Labels, absent: Labels) -> LabelledLayout:
    return LabelledLayout(hate_values=sorted(_folded(present)), not_hate_values=sorted(_folded(absent)))


def _class_among(classes: Sequence[str], cell: str) -> str:
    if (label := fold_label(cell)) not in classes:
        raise ValueError(f"has the unknown label {quote([cell.strip()])}" if label else "is empty")
    return label
