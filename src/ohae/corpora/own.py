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
from ohae.outputs import HATE, NOT_HATE
from ohae.settings import Name, Settings
from ohae.tables import TEXT, Format, read_table
from ohae.tables.cells import fold_label
from ohae.tables.labelled import LabelledLayout, document_of, parsed, with_texts
from ohae.tables.problems import RowWarnings, quote
from ohae.text.normalise import normalise

_LABELS = "labels"
_TAG_CLASSES = {SENTIMENT: ("negative", "neutral", "positive")} | CLASSES


def _listed(value: Any) -> Any:
    return value if isinstance(value, bool | list | tuple) else [value]


Labels = Annotated[StrictBool | tuple[StrictBool | str, ...], BeforeValidator(_listed)]
"""YAML gives one label or a list of them, and reads `1` and `true` as a number and a boolean."""


def _folded(labels: Labels) -> set[str]:
    return {fold_label(str(label)) for label in ([labels] if isinstance(labels, bool) else labels)}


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
        if self.use == SUPPLEMENTARY:
            if self.label is None:
                raise ValueError(f"a {self.use} file needs label, hate and not_hate")
        elif self.use in (LABELLED, CHALLENGE):
            if self.label is None and not {"bias", "hate"} <= self.tags.keys():
                raise ValueError(f"a {self.use} file needs label, hate and not_hate, or the tags bias and hate")
        elif self.label is not None:
            uses = f"{LABELLED}, {SUPPLEMENTARY} and {CHALLENGE}"
            raise ValueError(f"only the uses {uses} take a label, and this use is {self.use!r}")
        if self.use == SENTIMENT and SENTIMENT not in self.tags:
            raise ValueError(f"a {SENTIMENT} file needs the tag {SENTIMENT}")
        if _LABELS in self.tags:
            raise ValueError(f"the tag {_LABELS} comes from label, hate and not_hate")
        if self.format == "aihub" and (self.label or self.group or self.tags or self.sheet or self.text != TEXT):
            raise ValueError("format: aihub has no columns or sheets to name")
        return self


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
    layout = LabelledLayout(hate_values=sorted(_folded(source.hate)), not_hate_values=sorted(_folded(source.not_hate)))
    columns = [source.text, *labels, *source.tags.values(), *filter(None, [source.group])]
    rows = read_table(source.path, columns, format=source.format, encoding=source.encoding, sheet=source.sheet)
    classes: set[str] = set()
    warnings = RowWarnings()
    for text, row in with_texts(file, rows, [*labels, *class_tags.values()]):
        tags = {tag: row.cells[column].strip() for tag, column in source.tags.items()}
        for tag, column in class_tags.items():
            tags[tag] = parsed(file, row, column, partial(_class_among, _TAG_CLASSES[tag]), _TAG_CLASSES[tag])
        group = normalise(row.cells[source.group]).strip() if source.group else ""
        if source.group and not group:
            warnings.add("no_group", row.number)
        record = Record(name, group or document_of(text), text, cast(Tags, tags))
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
    warnings.log(file)


def _class_among(classes: Sequence[str], cell: str) -> str:
    if (label := fold_label(cell)) not in classes:
        raise ValueError(f"has the unknown label {quote([cell.strip()])}" if label else "is empty")
    return label
