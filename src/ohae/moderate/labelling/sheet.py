"""Labelling a whole table into a sheet, in a way that survives a kill."""

import asyncio
import hashlib
import json
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from ohae.errors import OhaeError
from ohae.files import naming_failures
from ohae.moderate.labelling.endpoint import Endpoint, Unanswered
from ohae.moderate.prediction import has_content
from ohae.moderate.sheets.saving import check_sheet_path
from ohae.moderate.sheets.sheet import Sheet
from ohae.tables.cells import spelt
from ohae.tables.problems import naming
from ohae.tables.reader import Table
from ohae.tables.verdicts import VERDICT

log = logging.getLogger(__name__)

_MOST_FAILURES_IN_A_ROW = 10


def write_labelled(
    endpoint: Endpoint, table: Table, column: str, output: Path, *, language: str = "en", parallel: int = 1
) -> tuple[int, int]:
    """Return how many rows got a verdict, and how many there are.

    Until the sheet is written, each verdict is kept beside it under a hash of the question, and so with no comment.
    """
    check_sheet_path(output)
    with naming(table.name):
        column = spelt(table.columns, column)
    sheet = Sheet(endpoint.question.verdicts.outputs, table.columns, column, language, judged_by=endpoint.llm)
    question = hashlib.sha256(json.dumps([endpoint.llm, endpoint.question.instructions]).encode()).digest()

    def key_of(text: str) -> str:
        return hashlib.sha256(question + text.encode(errors="surrogatepass")).hexdigest()[:32]

    # A row that cannot be read must stop the run before anything is paid for.
    wanted = {key_of(row.cells[column]) for row in table.rows([column]) if has_content(row.cells[column])}
    journal = output.with_name(f"{output.name}.answers")
    verdicts = {key: words for key, words in _read_journal(journal) if key in wanted}
    if verdicts:
        log.info("Resuming with %s answers from %s.", f"{len(verdicts):,}", journal)

    def unasked() -> Iterator[tuple[int, str]]:
        waiting = wanted - verdicts.keys()
        for row in table.rows([column], quiet=True):
            if (key := key_of(row.cells[column])) in waiting:
                waiting.remove(key)
                yield row.number, row.cells[column]

    def record(text: str, words: list[str] | None) -> None:
        bar.update()
        if words:
            verdicts[key_of(text)] = words
            with naming_failures(journal), journal.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps([key_of(text), words]))  # A kill may have left half a line.

    output.parent.mkdir(parents=True, exist_ok=True)
    seconds = 0.1 if sys.stderr.isatty() else 30
    try:
        with tqdm(total=len(wanted), initial=len(verdicts), unit=" comments", mininterval=seconds, delay=0.5) as bar:
            failures = asyncio.run(_ask_all(endpoint, unasked(), record, parallel))
    except OhaeError as error:
        kept = f". The {len(verdicts):,} answers so far are kept: run the same command again" if verdicts else ""
        raise OhaeError(f"{error}{kept}") from None
    if failures:
        row, reason = min(failures)
        if not verdicts:
            raise OhaeError(f"{endpoint.llm} gave no usable answer: {reason}")
        log.warning(
            "Comments left without a verdict: %s. The first is in row %d, where %s.", len(failures), row, reason
        )

    counts = [0, 0]

    def labelled() -> Iterator[tuple[dict[str, str], dict[str, list[str]]]]:
        for row in table.rows([column], table.columns, quiet=True):
            words = verdicts.get(key_of(row.cells[column]), [])
            counts[bool(words)] += 1
            yield row.cells, {VERDICT: words}

    sheet.write(output, labelled())
    journal.unlink(missing_ok=True)
    return counts[True], sum(counts)


async def _ask_all(
    endpoint: Endpoint, rows: Iterator[tuple[int, str]], record: Callable[[str, list[str] | None], None], parallel: int
) -> list[tuple[int, str]]:
    """Return the rows that got no verdict, each with the reason."""
    failures: list[tuple[int, str]] = []
    in_a_row = 0

    async def work() -> None:
        nonlocal in_a_row
        for number, text in rows:
            try:
                words, in_a_row = await endpoint.verdict(text), 0
            except Unanswered as error:
                words, in_a_row = None, in_a_row + 1
                failures.append((number, str(error)))
                if in_a_row >= _MOST_FAILURES_IN_A_ROW:
                    raise OhaeError(f"{endpoint.llm} gave no usable answer {in_a_row} times running: {error}") from None
            record(text, words)

    try:
        async with endpoint.client, asyncio.TaskGroup() as workers:
            for _ in range(parallel):
                workers.create_task(work())
    except ExceptionGroup as group:
        raise group.exceptions[0] from None
    return failures


def _read_journal(path: Path) -> Iterator[tuple[str, list[str]]]:
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError, TypeError):
            key, words = json.loads(line)
            yield key, words
