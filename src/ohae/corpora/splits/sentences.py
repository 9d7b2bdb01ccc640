"""From a domain's documents to their clean sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from ohae.bulk import batched, map_on_every_core
from ohae.corpora.draws import draw
from ohae.corpora.records import Record
from ohae.text.cleaning import clean
from ohae.text.normalise import normalise
from ohae.text.sentences import split_sentences

DocumentKey = tuple[str, str]
_TEXTS_PER_BATCH = 64


def capped_documents(records: Iterable[Record], most: int | None) -> set[DocumentKey]:
    by_source = defaultdict(set)
    for record in records:
        by_source[record.source].add((record.source, record.document))
    return {key for keys in by_source.values() for key in sorted(keys, key=lambda key: draw("cap", *key))[:most]}


def sentences_of(records: Iterable[Record]) -> Iterator[Record]:
    return chain.from_iterable(map_on_every_core(_split, batched(records, _TEXTS_PER_BATCH)))


def _split(records: Iterable[Record]) -> list[Record]:
    return [
        Record(record.source, record.document, sentence)
        for record in records
        for sentence in split_sentences(clean(normalise(record.text)))
    ]
