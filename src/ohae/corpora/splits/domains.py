"""Splitting documents into `pool`, `valid` and `test`, so that nothing held out was seen before."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from ohae.corpora.draws import draw
from ohae.corpora.records import Record, stream_records, write_records
from ohae.corpora.splits.supplementary import HeldOutShares
from ohae.corpora.uses import AUGMENTATION, LABELLED, SENTIMENT, SUPPLEMENTARY, UNLABELLED
from ohae.settings import Name, Seed, Settings
from ohae.text.normalise import fingerprint

TRAINING_USES = (LABELLED, SUPPLEMENTARY, AUGMENTATION, SENTIMENT, UNLABELLED)
"""The corpora that training may see."""
_SENTENCE_END = re.compile(r"\n|(?<=[.?!])\s")


class PartSettings(Settings):
    test_share: float = Field(gt=0, lt=1)
    valid_share: float = Field(gt=0, lt=1)
    long_sentence: int = Field(ge=1)
    """Sharing a sentence of this many letters makes two documents copies of each other."""
    seed: Seed
    supplementary: dict[Name, HeldOutShares] = Field(default_factory=dict)
    """By labelled corpus, where its shares are not the usual ones."""

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if self.test_share + self.valid_share >= 1:
            raise ValueError("test_share and valid_share must add up to less than 1, to leave a pool")
        return self

    def part_of(self, record: Record) -> str:
        place = draw(self.seed, record.source, record.document) - self.test_share
        return "test" if place < 0 else "valid" if place < self.valid_share else "pool"


class Seen:
    """Texts, and the sentences in them, compared without spacing and punctuation."""

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self._fingerprints: set[str] = set()
        self.add(records)

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            self._fingerprints.update(map(fingerprint, {record.text, *_SENTENCE_END.split(record.text)}))

    def __contains__(self, record: Record) -> bool:
        return fingerprint(record.text) in self._fingerprints


class Splitter:
    """Keeps each held-out part apart from whatever is in `seen` by then."""

    def __init__(self, settings: PartSettings, training: Iterable[Record]) -> None:
        self._settings = settings
        self.seen = Seen(training)

    def write_parts(self, sentences: Mapping[str, Path], folder: Path) -> dict[str, dict[str, Counter[str]]]:
        """Split each domain's file of sentences into `folder`/<part>/<domain>.jsonl. Counts are by domain and part."""
        counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for part in ("pool", "valid", "test"):
            paths = {domain: folder / part / f"{domain}.jsonl" for domain in sorted(sentences)}
            for domain, path in paths.items():
                read, tally = partial(stream_records, sentences[domain]), counts[domain][part]
                write_records(path, self.pool(read(), tally) if part == "pool" else self.held_out(part, read, tally))
            if part != "test":
                self.seen.add(record for path in paths.values() for record in stream_records(path))
        return counts

    def pool(self, sentences: Iterable[Record], counts: Counter[str]) -> Iterator[Record]:
        """Loses only its own duplicates, so that no change to a held-out set can alter training."""
        return _distinct(self._of_part("pool", sentences), counts)

    def held_out(self, part: str, read: Callable[[], Iterable[Record]], counts: Counter[str]) -> Iterator[Record]:
        """`read` streams the domain's sentences, and is called twice."""
        copies = {
            (sentence.source, sentence.document)
            for sentence in self._of_part(part, read())
            if sentence in self.seen and len(fingerprint(sentence.text)) >= self._settings.long_sentence
        }
        counts["shared_documents"] = len(copies)
        original = (s for s in self._of_part(part, read()) if (s.source, s.document) not in copies)
        return _distinct(self.unseen(original, counts), counts)

    def unseen(self, records: Iterable[Record], counts: Counter[str]) -> Iterator[Record]:
        for record in records:
            if record in self.seen:
                counts["shared_sentences"] += 1
            else:
                yield record

    def _of_part(self, part: str, sentences: Iterable[Record]) -> Iterator[Record]:
        return (sentence for sentence in sentences if self._settings.part_of(sentence) == part)


def _distinct(sentences: Iterable[Record], counts: Counter[str]) -> Iterator[Record]:
    met = set()
    for sentence in sentences:
        key = fingerprint(sentence.text)
        counts["duplicates" if key in met else "sentences"] += 1
        if key not in met:
            met.add(key)
            yield sentence
