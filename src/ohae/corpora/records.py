"""The one format that every source is read into: JSON Lines of `Record`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypedDict, cast

from ohae.files import replacing
from ohae.outputs import MEANINGS, labels_from
from ohae.text.normalise import text_id


class Tags(TypedDict, total=False):
    """What is known about a text. A user's table or a mitigation may add others, which `Record.tag` reads."""

    labels: dict[str, bool]
    """By output. A text may be labelled for only some."""
    grade: str
    """A language model's label in the grammar of the labelling guide, such as `99pg`."""
    gender: str
    bias: str
    hate: str
    """Its class in each of BEEP!'s tasks."""
    sentiment: str
    split: str
    """Where its corpus puts it: train, valid, dev or test."""
    date: str

    domain: str
    pool: str
    """The augmentation set that offers it."""
    keyword: str
    span: tuple[int, int]
    origin: str
    """Whether the keyword is natural or substituted."""
    reviewed_by: str | None
    style: str
    group: str
    kind: str
    expected: str

    weight: float
    """Multiplies its loss."""
    margin: float
    """Added to its log-odds of `hate` while the packaged model trains."""
    once: bool
    """It is seen in one epoch only."""
    auxiliary: dict[str, str]
    """Its class in tasks that are trained but not saved."""


@dataclass(frozen=True)
class Record:
    """A text and where it came from. Records of one `document` always land on the same side of a split."""

    source: str
    document: str
    text: str
    tags: Tags = field(default_factory=Tags)

    @property
    def id(self) -> str:
        return text_id(self.text)

    @property
    def labels(self) -> dict[str, bool]:
        return self.tags.get("labels", {})

    def tag(self, name: str, default: Any = None) -> Any:
        return self.tags.get(name, default)

    def tagged(self, **tags: Any) -> "Record":
        return replace(self, tags=self.tags | cast(Tags, tags))

    def untagged(self, name: str) -> "Record":
        return replace(self, tags=cast(Tags, {key: value for key, value in self.tags.items() if key != name}))

    def labelled(self, **labels: bool) -> "Record":
        return self.tagged(labels=self.labels | labels)

    def graded(self, grade: str) -> "Record":
        """With a label such as `99pg`, and the outputs that it settles unless people have labelled the text."""
        return self.tagged(grade=grade, labels=self.labels or labels_from(grade))

    def presumed_harmless(self) -> "Record":
        """Labelled as none of the outputs, for text that is no comment and that no one has read."""
        return self.tagged(labels=dict.fromkeys(MEANINGS, False))


def write_records(path: Path, records: Iterable[Record]) -> None:
    # A lone surrogate has no UTF-8 form; its backslash escape is valid JSON and reads back unchanged.
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file,
    ):
        file.writelines(json.dumps(vars(record), ensure_ascii=False) + "\n" for record in records)
        if not file.tell():
            file.write("\n")  # DVC warns about an empty file at every step.


def stream_records(path: Path) -> Iterator[Record]:
    with path.open(encoding="utf-8", newline="\n") as file:
        yield from (Record(**json.loads(line)) for line in file if line != "\n")


def read_records(path: Path) -> list[Record]:
    return list(stream_records(path))
