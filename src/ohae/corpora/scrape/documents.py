"""Writing a source's articles as records, and counting the pages that gave none."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from ohae.corpora.records import Record, write_records
from ohae.corpora.scrape.pages import Outcome, Skipped
from ohae.errors import OhaeError

log = logging.getLogger(__name__)

_PAGES_PER_LOG_LINE = 100


def write_documents(path: Path, source: str, pages: Iterable[tuple[str, Outcome]]) -> dict[str, int]:
    """Write a record for each (document id, article) and return the counts. An error leaves `path` as it was."""
    counts = dict.fromkeys(["pages", "documents", *(reason.value for reason in Skipped)], 0)

    def records() -> Iterator[Record]:
        for document, outcome in pages:
            counts["pages"] += 1
            if isinstance(outcome, Skipped):
                counts[outcome] += 1
            elif not outcome.text:
                counts[Skipped.EMPTY] += 1
            else:
                counts["documents"] += 1
                yield Record(source, document, outcome.text).tagged(**{k: v for k, v in outcome.tags.items() if v})
            if counts["pages"] % _PAGES_PER_LOG_LINE == 0:
                log.info("%s: %s", source, _summary(counts))
        if not counts["documents"]:
            raise OhaeError(f"{source}: no page gave a document ({_summary(counts)})")

    write_records(path, records())
    log.info("%s: finished with %s", source, _summary(counts))
    return counts


def _summary(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items() if count)
