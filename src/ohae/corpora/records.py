"""The one format that every source is read into: JSON Lines of `Record`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ohae.files import replacing
from ohae.text.normalise import text_id


@dataclass(frozen=True)
class Record:
    """A text and where it came from. Records of one `document` always land on the same side of a split."""

    source: str
    document: str
    text: str
    tags: dict[str, Any] = field(default_factory=dict)
    """Labels by task, and whatever else a stage knows about the text."""

    @property
    def id(self) -> str:
        return text_id(self.text)

    def tagged(self, **tags: Any) -> "Record":
        return replace(self, tags=self.tags | tags)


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
