"""Which drawn sentences wait for a verdict, and a pass over them that saves every step."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ohae.corpora.records import stream_records
from ohae.corpora.review.verdicts import Judge, Judgement, Verdict, read_verdicts, write_verdicts
from ohae.text.normalise import normalise

# Direction overrides reorder what a reviewer sees, and XML cannot hold the two noncharacters.
_UNSHOWABLE = re.compile("[\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


@dataclass(frozen=True)
class Sentence:
    """A drawn sentence, cut at its keyword, with nothing left in it that a terminal or a workbook would act on."""

    id: str
    domain: str
    origin: str
    before: str
    keyword: str
    after: str

    @property
    def marked(self) -> str:
        return f"{self.before}【{self.keyword}】{self.after}"


def read_drawn(paths: Iterable[Path]) -> list[Sentence]:
    """Each sentence of these sets once. A set's file is named after its domain."""
    sentences: dict[str, Sentence] = {}
    for path in paths:
        for record in stream_records(path):
            if "span" not in record.tags:
                continue  # A labelled set, which needs no review.
            text, (start, end) = record.text, record.tags["span"]
            shown = map(_showable, (path.stem, record.tags["origin"], text[:start], text[start:end], text[end:]))
            sentences.setdefault(record.id, Sentence(record.id, *shown))
    return list(sentences.values())


def _showable(text: str) -> str:
    return _UNSHOWABLE.sub("", normalise(text)).replace("\n", " ")


def unjudged(sentences: Iterable[Sentence], verdicts: Mapping[str, Verdict]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.id not in verdicts]


def judged_by_model(sentences: Iterable[Sentence], verdicts: Mapping[str, Verdict]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.id in verdicts and verdicts[sentence.id].by == "model"]


class Review:
    """A pass over `sentences`. Each step reads the file afresh, to keep what a pull or another terminal added."""

    def __init__(self, sentences: Sequence[Sentence], path: Path, by: Judge) -> None:
        self.sentences = sentences
        self._path = path
        self._by = by
        # For each sentence passed: the verdict that it had, and the one that it was given.
        self._steps: list[tuple[Verdict | None, Verdict | None]] = []

    @property
    def position(self) -> int:
        return len(self._steps)

    @property
    def current(self) -> Sentence | None:
        return self.sentences[self.position] if self.position < len(self.sentences) else None

    @property
    def judged(self) -> int:
        return sum(given is not None for _, given in self._steps)

    def judge(self, judgement: Judgement) -> None:
        verdicts, key = read_verdicts(self._path), self.sentences[self.position].id
        earlier, given = verdicts.get(key), Verdict(judgement, self._by)
        if earlier and earlier.by == "person" and given.by == "model":
            self.skip()
            return
        write_verdicts(self._path, verdicts | {key: given})
        self._steps.append((earlier, given))

    def skip(self) -> None:
        self._steps.append((None, None))

    def undo(self) -> None:
        """Go back one sentence, and give it the verdict that it had before."""
        if not self._steps:
            return
        earlier, given = self._steps.pop()
        verdicts, key = read_verdicts(self._path), self.sentences[self.position].id
        if given is not None and verdicts.pop(key, None) == given:
            write_verdicts(self._path, verdicts | ({key: earlier} if earlier else {}))
