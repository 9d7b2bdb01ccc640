"""Model-written harmless words that hold a swear word's letters, and swearing that holds the same runs of letters."""

from pathlib import Path

from ohae.corpora.records import Record
from ohae.corpora.tsv import packaged_rows
from ohae.corpora.written import SOURCE
from ohae.outputs import HATE, MEANINGS, PROFANITY, TOXIC, with_implied

_LABELS = {
    "harmless": dict.fromkeys(MEANINGS, False),
    "swearing": with_implied({TOXIC: False, PROFANITY: True}),
    "toxic_swearing": with_implied({HATE: False, TOXIC: True, PROFANITY: True}),
}


def look_alikes() -> list[Record]:
    rows = packaged_rows(Path(__file__).with_name("sentences.tsv"))
    return [Record(SOURCE, row["text"], row["text"]).labelled(**_LABELS[row["class"]]) for row in rows]
