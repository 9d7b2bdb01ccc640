"""Model-written, model-labelled sentences to train on, for what the public corpora barely hold."""

from dataclasses import dataclass
from pathlib import Path

from ohae.corpora.records import Record
from ohae.corpora.tsv import packaged_rows
from ohae.outputs import HATE, OUTPUTS, PROFANITY, SEVERE, THREAT, labels_from
from ohae.text.particles import replace_noun

SOURCE = "written"
FRAMES = "frames"
"""The `kind` of a filled frame. A sentence's is its file's name."""

_FOLDER = Path(__file__).parent
_BLANK = "{}"


@dataclass(frozen=True)
class Term:
    """A name for a group of people."""

    text: str
    target: str
    """The output that an attack on the group sets."""
    is_slur: bool


@dataclass(frozen=True)
class Frame:
    """A sentence with a blank, which keeps its class whichever group is named in it."""

    text: str
    kind: str
    """`hate`, `harmless`, or `quoted` for a harmless sentence about a slur."""

    def filled(self, term: Term) -> Record:
        start = self.text.index(_BLANK)
        text = replace_noun(self.text, (start, start + len(_BLANK)), term.text)
        labels = labels_from(f"77{OUTPUTS[term.target].given_by}" if self.kind == HATE else "00")
        # A class does not say how harsh an attack is.
        unknown = (SEVERE, THREAT, PROFANITY) if self.kind == HATE else ()
        known = {output: holds for output, holds in labels.items() if output not in unknown}
        return Record(SOURCE, self.text, text, {"kind": FRAMES, "labels": known})


def terms() -> list[Term]:
    return [Term(row["term"], row["target"], row["slur"] == "1") for row in packaged_rows(_FOLDER / "terms.tsv")]


def frames() -> list[Frame]:
    return [Frame(row["text"], row["class"]) for _, row in _rows_in(FRAMES)]


def sentences() -> list[Record]:
    return [
        Record(SOURCE, row["text"], row["text"], {"kind": kind}).graded(row["label"])
        for kind, row in _rows_in("sentences")
    ]


def _rows_in(folder: str) -> list[tuple[str, dict[str, str]]]:
    return [(path.stem, row) for path in sorted((_FOLDER / folder).glob("*.tsv")) for row in packaged_rows(path)]
