"""A reader per published format. Each yields a document id, a text and its tags."""

import csv
import json
import re
import tarfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import cast

from ohae.corpora.records import Tags
from ohae.files import read_json
from ohae.outputs import HATE, PROFANITY, TARGETS, TOXIC, with_implied
from ohae.text.normalise import fingerprint, text_id

Rows = Iterator[tuple[str, str, Tags]]
Reader = Callable[[list[Path]], Rows]

_PARAPHRASES_PER_GROUP = 10
# These corpora mark no article boundaries. Runs of lines keep most of a story on one side of a split.
_LINES_PER_DOCUMENT = 10
_NSMC_TRAINING_FILMS = 240
_KLUE_POOLS = {
    **dict.fromkeys(["airbnb", "nsmc"], "ugt"),
    **dict.fromkeys(["wikinews", "wikitree", "policy", "wikipedia"], "formal"),
}
_KLUE_HEADER = re.compile(r"## (klue-\S*[-_]([A-Za-z]+))\t(.*)")
_ENTITY = re.compile(r"<([^<>]+):(?:PS|LC|OG|DT|TI|QT)>")
_SENTIMENTS = {"NEG": "negative", "NEU": "neutral", "POS": "positive"}
_KMHAS_LABELS = ("origin", "appearance", "politics", PROFANITY, "age", "gender", "race", "religion")
_KOSBI_BIASES = ("stereotype", "prejudice", "discrimination")
_KOSBI_TARGETS = {
    "성별": "gender",
    "성적지향": "orientation",
    "나이/세대": "age",
    "출신 지역 (국내)": "origin",
    "종교": "religion",
    "정치적/신념적 성향": "politics",
    "외모/용모/신체적 조건": "appearance",
}
_KOSBI_RACE_OR_ORIGIN = "인종/민족/출신 국가"


def beep(paths: list[Path]) -> Rows:
    """A comment's document is the article that it was posted under."""
    named = {path.name: path for path in paths}
    for split, name in (("train", "train.tsv"), ("dev", "dev.tsv"), ("test", "test.no_label.tsv")):
        titles = _lines(named[f"{split}.news_title.txt"])
        for row, title in zip(_table(named[name], "\t"), titles, strict=True):
            tags: Tags = {"split": split}
            if split != "test":
                tags |= {"gender": row["contain_gender_bias"].lower(), "bias": row["bias"], "hate": row["hate"]}
            yield text_id(title), row["comments"], tags


def apeach(paths: list[Path]) -> Rows:
    """Its one label covers plain insults too, so it stands for both outputs."""
    for number, row in enumerate(_table(paths[0])):
        yield str(number), row["text"], {"labels": dict.fromkeys((HATE, TOXIC), row["class"] == "Spoiled")}


def kodoli(paths: list[Path]) -> Rows:
    """It does not say whether an offensive sentence attacks a group, so `hate` is unknown there."""
    for row in _table(paths[0]):
        labels = with_implied({TOXIC: row["offensiveness"] != "NOT", PROFANITY: row["abuse"] == "ABS"})
        own = {"sentiment": _SENTIMENTS[row["sentiment"]], "abuse": row["abuse"], "offensive": row["offensiveness"]}
        yield row["index"], row["sentences"], cast(Tags, own | {"labels": labels})


def kmhas(paths: list[Path]) -> Rows:
    """Its label 3 is for hateful swearing only, so a row without it may still swear."""
    for path in paths:
        split = "test" if path.stem.endswith("test") else "train"
        for row in _table(path, "\t"):
            numbers = set(map(int, row["label"].split(",")))
            labels = {output: number in numbers for number, output in enumerate(_KMHAS_LABELS)}
            swears = labels.pop(PROFANITY)
            labels = {HATE: any(labels.values()), TOXIC: swears or any(labels.values()), **labels}
            labels |= {PROFANITY: True} if swears else {}
            yield _by_content(row["document"]), row["document"], {"split": split, "labels": labels}


def kosbi(paths: list[Path]) -> Rows:
    """A sentence was labelled with its context, so the text is both. Only the clear cases are kept."""
    for row in (row for path in paths for row in read_json(path)):
        kinds, category = row["sentence_sub_label"] or (), row["demographic_category"]
        if row["context_label"] == row["sentence_label"] == "safe":
            labels = {TOXIC: False}
        elif row["sentence_label"] == "unsafe" and any(kind.startswith(_KOSBI_BIASES) for kind in kinds):
            unknown = ("origin", "race") if category == _KOSBI_RACE_OR_ORIGIN else ()
            labels = {HATE: True} | {t: t == _KOSBI_TARGETS.get(category) for t in TARGETS if t not in unknown}
        else:
            continue
        if row["context_label"] != "undecided":
            text = f"{row['context']} {row['sentence']}"
            yield _by_content(row["context"]), text, {"labels": with_implied(labels)}


def curse(paths: list[Path]) -> Rows:
    """Despite its name, its label 1 is for any unpleasant remark, and friendly swearing gets 0."""
    for line in _lines(paths[0]):
        text, _, label = line.rpartition("|")
        yield _by_content(text), text.strip(), {"labels": {TOXIC: label.strip() == "1"}}


def kote(paths: list[Path]) -> Rows:
    """Only its texts are used, and not their emotions."""
    for path in paths:
        for line in _lines(path):
            text = line.split("\t")[1]
            yield _by_content(text), text, {"split": "test" if path.stem == "test" else "train"}


def nsmc(paths: list[Path]) -> Rows:
    """A file holds one film's reviews."""
    for number, path in enumerate(paths):
        for row in read_json(path):
            if row["review"].strip():
                yield path.stem, row["review"], {"split": "train" if number < _NSMC_TRAINING_FILMS else "test"}


def klue(paths: list[Path]) -> Rows:
    for path in paths:
        for document, corpus, text in _klue_json(path) if path.suffix == ".json" else _klue_tsv(path):
            if pool := _KLUE_POOLS.get(corpus.lower()):
                yield document, text, cast(Tags, {"pool": pool, "corpus": corpus.lower()})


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
