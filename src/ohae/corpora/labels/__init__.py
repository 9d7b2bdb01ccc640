"""Model-made labels of the published corpora, by id and with no text. guide.md has the rules that they follow."""

import hashlib
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ohae.corpora.records import Record
from ohae.corpora.tsv import packaged_rows


def label_id(text: str) -> str:
    """The same for texts that differ only in spacing, case, width or punctuation."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
    return hashlib.sha256(letters.encode()).hexdigest()[:16]


def with_grades(records: Iterable[Record]) -> list[Record]:
    """Each text that has a label gets it as its tag `grade`."""
    grades = _grades()
    return [record.graded(grade) if (grade := grades.get(label_id(record.text))) else record for record in records]


@cache
def _grades() -> dict[str, str]:
    paths = sorted(Path(__file__).parent.glob("*.tsv"))
    grades = {row["id"]: row["label"] for path in paths for row in packaged_rows(path)}
    grades.pop(label_id(""), None)  # Every text without a letter has this id.
    return grades
