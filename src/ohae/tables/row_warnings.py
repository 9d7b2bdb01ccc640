"""Warnings about a file's rows, gathered so that each is one line however many rows it concerns."""

import logging
from collections import Counter, defaultdict

log = logging.getLogger(__name__)

_ROWS_SHOWN = 10


class RowWarnings:
    """Counts the rows for each message, and remembers the first few."""

    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._counts: Counter[str] = Counter()
        self._first: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, message: str, row: int) -> None:
        """Note that `message` holds for this row."""
        self._counts[message] += 1
        if self._counts[message] <= _ROWS_SHOWN:
            self._first[message].append(str(row))

    def log(self) -> None:
        """Log a warning for each message."""
        for message, rows in self._first.items():
            more = self._counts[message] - len(rows)
            log.warning(
                "%s: %s: row %s%s", self._file_name, message, ", ".join(rows), f" and {more:,} more" * (more > 0)
            )
