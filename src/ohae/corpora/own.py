"""A user's own file as a source of records."""

from collections.abc import Iterator, Mapping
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
from ohae.tables import TEXT, Format, Row, read_table
from ohae.tables.cells import fold_label, quote
from ohae.tables.row_warnings import RowWarnings
from ohae.text.normalise import fingerprint, normalise, text_id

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
            document = _document_of(" ".join(dialogue))
            yield from (Record(name, document, utterance) for utterance in dialogue)
        return

    tag_columns = source.tags | ({_LABELS: source.label} if source.label is not None else {})
    meanings = _meanings(source)
    columns = list(dict.fromkeys([source.text, *tag_columns.values(), *filter(None, [source.group])]))
    deciding = [_LABELS] if _LABELS in meanings else list(meanings)
    classes: set[tuple[str, ...]] = set()
    warnings = RowWarnings(str(source.path))
    for row in read_table(source.path, columns, format=source.format, encoding=source.encoding, sheet=source.sheet):
        # Text pasted from a web page has no-break spaces, which its owner sees as ordinary ones.
        text = row.cells[source.text].replace("\xa0", " ").strip()
        if not normalise(text).strip():
            if any(row.cells[tag_columns[task]].strip() for task in meanings):
                raise OhaeError(f"{source.path}, row {row.number}: {source.text!r} is empty, but the row has a label")
            warnings.add("left out for having no text", row.number)
            continue
        tags = {tag: _tag(source.path, row, column, meanings.get(tag)) for tag, column in tag_columns.items()}
        classes.add(tuple(tags[task] for task in deciding))
        group = normalise(row.cells[source.group]).strip() if source.group else ""
        if source.group and not group:
            warnings.add(f"not kept with any group, since {source.group!r} is empty", row.number)
        label = tags.pop(_LABELS, None)
        record = Record(name, group or _document_of(text), text, cast(Tags, tags))
        yield record if label is None else record.labelled(hate=label == HATE)

    if not classes:
        raise OhaeError(f"{source.path}: the file is empty: no row has a text")
    if len(classes) == 1 and source.use in (LABELLED, CHALLENGE, SENTIMENT):
        found = " and ".join(
            f"{tag_columns[task]!r} means {only}" for task, only in zip(deciding, classes.pop(), strict=True)
        )
        raise OhaeError(f"{source.path}: only one class, since in every row {found}")
    warnings.log()


def _document_of(text: str) -> str:
    """From the text alone, so that editing other rows moves nothing between splits."""
    return text_id(fingerprint(text))


def _meanings(source: FileSource) -> dict[str, dict[str, str]]:
    """For each tag that holds a class, the class that each label means."""
    meanings = {tag: {label: label for label in _TAG_CLASSES[tag]} for tag in source.tags if tag in _TAG_CLASSES}
    if source.label is not None:
        meanings[_LABELS] = dict.fromkeys(sorted(_folded(source.hate)), HATE)
        meanings[_LABELS] |= dict.fromkeys(sorted(_folded(source.not_hate)), NOT_HATE)
    return meanings


def _tag(path: Path, row: Row, column: str, meanings: Mapping[str, str] | None) -> str:
    cell = row.cells[column].strip()
    if meanings is None:
        return cell
    if (key := fold_label(cell)) not in meanings:
        found = f"has the unknown label {quote([cell])}" if cell else "is empty"
        raise OhaeError(f"{path}, row {row.number}: {column!r} {found}; expected one of {quote(list(meanings))}")
    return meanings[key]
