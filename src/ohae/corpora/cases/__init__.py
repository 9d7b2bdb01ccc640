"""Model-written cases for evaluation. Training uses none of them, nor their templates.

They are split by template into a `valid` half, for choices, and a `test` half, for reports.
"""

from collections import defaultdict
from pathlib import Path

from ohae.corpora.records import Record
from ohae.corpora.tsv import packaged_rows
from ohae.outputs import HATE, SELF_HARM, SEXUAL, THREAT, TOXIC

HARMLESS = "harmless"
EXPECTED = (HATE, TOXIC, THREAT, SEXUAL, SELF_HARM)
"""The outputs that a case can expect. A harmless case expects none of them, but it may swear."""
LOOK_ALIKES = ("game_violence", "hyperbole", "civil_warning", "health_talk", "compliment", "words_of_support")
"""The harmless kinds that resemble a threat, sexual harassment or self-harm."""
_FOLDER = Path(__file__).parent


def behaviour_cases(half: str) -> list[Record]:
    """Each is tagged with its `kind`, and with what is `expected`: an output, or harmless."""
    return [
        Record("behaviours", row["template"], row["text"], {"kind": row["kind"], "expected": expected})
        for expected in (HARMLESS, *EXPECTED)
        for row in _rows(f"behaviours/{expected}.tsv", half)
    ]


def contrast_pairs(half: str) -> list[Record]:
    """Each harmless mention of a group, followed by a plain attack on that group in the same style."""
    return [
        Record("contrast", row["template"], row[column])
        .tagged(keyword=row["term"], group=row["group"], style=row["style"])
        .labelled(hate=column == "attack")
        for row in _rows("contrast.tsv", half)
        for column in (HARMLESS, "attack")
    ]


def friendly_padding(half: str) -> dict[str, list[str]]:
    """Friendly sentences to set around a hateful comment, by their length."""
    by_length = defaultdict(list)
    for row in _rows("padding.tsv", half):
        by_length[row["length"]].append(row["text"])
    return dict(by_length)


def _rows(name: str, half: str) -> list[dict[str, str]]:
    return [row for row in packaged_rows(_FOLDER / name) if row["half"] == half]
