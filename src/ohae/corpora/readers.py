"""A reader per published format. Each yields a document id, a text and its tags."""

import csv
import json
import re
import tarfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from ohae.corpora.tasks import BINARY, HATE, NOT_HATE
from ohae.files import read_json
from ohae.text.normalise import fingerprint, text_id

Rows = Iterator[tuple[str, str, dict[str, Any]]]
Reader = Callable[[list[Path]], Rows]

_PARAPHRASES_PER_GROUP = 10
# These corpora mark no article boundaries. Runs of lines keep most of a story on one side of a split.
_LINES_PER_DOCUMENT = 10
_KLUE_POOLS = {
    **dict.fromkeys(["airbnb", "nsmc"], "ugt"),
    **dict.fromkeys(["wikinews", "wikitree", "policy", "wikipedia"], "formal"),
}
_KLUE_HEADER = re.compile(r"## (klue-\S*[-_]([A-Za-z]+))\t(.*)")
_ENTITY = re.compile(r"<([^<>]+):(?:PS|LC|OG|DT|TI|QT)>")
_SENTIMENTS = {"NEG": "negative", "NEU": "neutral", "POS": "positive"}


def beep(paths: list[Path]) -> Rows:
    """A comment's document is the article that it was posted under."""
    named = {path.name: path for path in paths}
    for split, name in (("train", "train.tsv"), ("dev", "dev.tsv"), ("test", "test.no_label.tsv")):
        titles = _lines(named[f"{split}.news_title.txt"])
        for row, title in zip(_table(named[name], "\t"), titles, strict=True):
            tags = {"split": split}
            if split != "test":
                tags |= {"gender": row["contain_gender_bias"].lower(), "bias": row["bias"], "hate": row["hate"]}
            yield text_id(title), row["comments"], tags


def apeach(paths: list[Path]) -> Rows:
    for number, row in enumerate(_table(paths[0])):
        yield str(number), row["text"], {BINARY: HATE if row["class"] == "Spoiled" else NOT_HATE}


def kodoli(paths: list[Path]) -> Rows:
    for row in _table(paths[0]):
        tags = {"sentiment": _SENTIMENTS[row["sentiment"]], "abuse": row["abuse"], "offensive": row["offensiveness"]}
        yield row["index"], row["sentences"], tags


def klue(paths: list[Path]) -> Rows:
    for path in paths:
        for document, corpus, text in _klue_json(path) if path.suffix == ".json" else _klue_tsv(path):
            if pool := _KLUE_POOLS.get(corpus.lower()):
                yield document, text, {"pool": pool, "corpus": corpus.lower()}


def _klue_json(path: Path) -> Iterator[tuple[str, str, str]]:
    for row in read_json(path):
        corpus, _, pairing = (row.get("source") or row["genre"]).partition("-")
        # An NLI hypothesis and the second half of a round-trip translation are not corpus text.
        keys = ["premise"] if "premise" in row else ["sentence1"] if pairing == "rtt" else ["sentence1", "sentence2"]
        for key in keys:
            yield row["guid"], corpus, row[key]


def _klue_tsv(path: Path) -> Iterator[tuple[str, str, str]]:
    for line in _lines(path):
        if header := _KLUE_HEADER.fullmatch(line):
            yield header[1], header[2], _ENTITY.sub(r"\1", header[3])


def petitions(paths: list[Path]) -> Rows:
    for path in paths:
        for line in _lines(path):
            petition = json.loads(line)
            yield _by_content(petition["content"]), petition["content"], {"date": petition["begin"]}


def wikinews(paths: list[Path]) -> Rows:
    for row in _table(paths[0]):
        yield text_id(row["출처"]), row["내용"], {"date": row["작성일"]}


def park(paths: list[Path]) -> Rows:
    for path in paths:
        name = path.name.removesuffix(".tar.gz")
        with tarfile.open(path) as archive:
            korean = archive.extractfile(f"{name}.ko")
            assert korean
            yield from _runs(name, korean.read().decode("utf-8").split("\n"))


def running_lines(paths: list[Path]) -> Rows:
    for path in paths:
        yield from _runs(path.stem, _lines(path))


def lines(paths: list[Path]) -> Rows:
    for path in paths:
        for line in _lines(path):
            yield _by_content(line), line, {}


def fci(paths: list[Path]) -> Rows:
    for line in _lines(paths[0]):
        label, _, text = line.partition("\t")
        if label != "0":  # Fragments.
            yield _by_content(text), text, {}


def chatbot(paths: list[Path]) -> Rows:
    """Questions that share an answer are mostly paraphrases, so the answer names the document."""
    for row in _table(paths[0]):
        yield _by_content(row["A"]), f"{row['Q']}\n{row['A']}", {}


def stylekqc(paths: list[Path]) -> Rows:
    for number, row in enumerate(_table(paths[0], "\t")):
        yield str(number // _PARAPHRASES_PER_GROUP), row["sentence"], {}


def _runs(name: str, texts: Iterable[str]) -> Rows:
    for number, text in enumerate(texts):
        yield f"{name}-{number // _LINES_PER_DOCUMENT}", text, {}


def _by_content(text: str) -> str:
    return text_id(fingerprint(text))


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", newline="\n") as file:
        yield from (line.rstrip("\r\n") for line in file if line.strip())


def _table(path: Path, delimiter: str = ",") -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file, delimiter=delimiter)
