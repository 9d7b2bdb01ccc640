"""AI Hub's dialogues: lines of `turn<TAB>utterance` with no header, where turn 1 starts a dialogue."""

from collections.abc import Iterator
from pathlib import Path

from ohae.errors import OhaeError
from ohae.tables import read_table
from ohae.tables.problems import quote


def read_dialogues(folder: Path, encoding: str) -> Iterator[list[str]]:
    """The utterances of each dialogue in the .txt and .tsv files under `folder`."""
    if not folder.is_dir():
        raise OhaeError(f"{folder} is not a folder: format: aihub reads the folder that holds the dialogue files")
    # macOS leaves a hidden ._ file beside each one that it unpacks.
    paths = [path for path in folder.rglob("[!.]*") if path.suffix.lower() in (".txt", ".tsv") and path.is_file()]
    if not paths:
        raise OhaeError(f"{folder} has no .txt or .tsv file of dialogues")
    for path in sorted(paths, key=Path.as_posix):
        yield from _read_file(path, encoding)


def _read_file(path: Path, encoding: str) -> Iterator[list[str]]:
    dialogue: list[str] = []
    for row in read_table(path, ["line"], format="txt", encoding=encoding):
        if not (line := row.cells["line"].strip()):
            continue
        turn, _, utterance = map(str.strip, line.partition("\t"))
        if not (turn.isdecimal() and utterance):
            raise OhaeError(f"{path}, row {row.number}: expected a turn number, a tab and text; found {quote([line])}")
        if turn.lstrip("0") == "1" and dialogue:
            yield dialogue
            dialogue = []
        dialogue.append(utterance)
    if not dialogue:
        raise OhaeError(f"{path}: the file is empty")
    yield dialogue
