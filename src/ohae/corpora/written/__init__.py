"""Model-written, model-labelled sentences to train on, for what the public corpora barely hold."""

from dataclasses import dataclass
from pathlib import Path

from ohae.corpora.records import Record
from ohae.corpora.tsv import packaged_rows
from ohae.outputs import HATE, MEANINGS, PROFANITY, TARGETS, TOXIC, with_implied
from ohae.text.particles import replace_noun

SOURCE = "written"
_FOLDER = Path(__file__).parent
_BLANK = "{}"
_LABELS = {
    "harmless": dict.fromkeys(MEANINGS, False),
    "quoted": with_implied({TOXIC: False}),
    "swearing": with_implied({TOXIC: False, PROFANITY: True}),
    "toxic": with_implied({HATE: False, TOXIC: True, PROFANITY: False}),
    "toxic_swearing": with_implied({HATE: False, TOXIC: True, PROFANITY: True}),
}


@dataclass(frozen=True)
class Term:
    """A name for a group of people."""

    text: str
    target: str
    """The output that an attack on the group sets, or `other`."""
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
        return Record(SOURCE, self.text, text).labelled(
            **_labels(f"hate_{term.target}" if self.kind == HATE else self.kind)
        )


def terms() -> list[Term]:
    return [Term(row["term"], row["target"], row["slur"] == "1") for row in packaged_rows(_FOLDER / "terms.tsv")]


def frames() -> list[Frame]:
    return [Frame(row["text"], row["class"]) for row in _rows_in("frames")]


def sentences() -> list[Record]:
    return [Record(SOURCE, row["text"], row["text"]).labelled(**_labels(row["class"])) for row in _rows_in("sentences")]


def _rows_in(folder: str) -> list[dict[str, str]]:
    return [row for path in sorted((_FOLDER / folder).glob("*.tsv")) for row in packaged_rows(path)]


def _labels(kind: str) -> dict[str, bool]:
    if kind in _LABELS:
        return _LABELS[kind]
    return with_implied({HATE: True} | {target: kind == f"hate_{target}" for target in TARGETS})
