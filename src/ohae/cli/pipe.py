"""Standard input as it arrives, so that a slow pipe's lines are answered without waiting for the next ones."""

import io
import os
import select
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from ohae.tables import Format
from ohae.tables.grid import MAX_HEADER_ROW
from ohae.tables.reader import format_by_content

_CHUNK_BYTES = 1 << 20
# Long enough for a program that is printing a whole table to print its next line.
_PAUSE_SECONDS = 0.05


class Pipe(io.RawIOBase):
    """Hands its reader one line at a time, and so knows when the reader has had all that has arrived."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._ended = descriptor, False
        self._arrived = b""
        self._handed = self._last_line_end = self._last_text_end = 0

    def must_wait(self) -> bool:
        """Whether reading another row might block. Blank lines do not count, since JSON Lines skips them."""
        return self._handed >= self._last_text_end and not self._ended

    def early_format(self, columns: Sequence[str], encoding: str) -> Format | None:
        """The format of a pipe that pauses before the reader has seen as many lines as it would like."""
        while self._arrived.count(b"\n") < MAX_HEADER_ROW and len(self._arrived) < _CHUNK_BYTES and not self._ended:
            if self._last_text_end and not self._has_more():
                with suppress(UnicodeError, LookupError):
                    text = self._arrived[: self._last_line_end].decode(encoding).removeprefix("\ufeff")
                    return format_by_content(list(io.StringIO(text, newline=None)), columns, piped=True)
                break
            self._receive()
        return None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._handed == len(self._arrived) and not self._ended:
            self._receive()
        start = self._handed
        self._handed = min(self._arrived.find(b"\n", start) + 1 or len(self._arrived), start + len(buffer))
        buffer[: self._handed - start] = self._arrived[start : self._handed]
        return self._handed - start

    def _receive(self) -> None:
        chunk = os.read(self._descriptor, _CHUNK_BYTES)
        self._arrived, self._handed, self._ended = self._arrived[self._handed :] + chunk, 0, not chunk
        self._last_line_end = self._arrived.rfind(b"\n") + 1
        self._last_text_end = len(self._arrived[: self._last_line_end].rstrip())

    def _has_more(self) -> bool:
        try:
            return bool(select.select([self._descriptor], [], [], _PAUSE_SECONDS)[0])
        except OSError:  # Windows can wait only on sockets.
            return False


@contextmanager
def watching_standard_input() -> Iterator[Pipe | None]:
    """Put a `Pipe` behind `sys.stdin`. A file that was redirected never pauses, so it is left as it is."""
    original = sys.stdin
    if original is None or original.closed or original.buffer.seekable():
        yield None
        return
    pipe = Pipe(original.fileno())
    sys.stdin = io.TextIOWrapper(io.BufferedReader(pipe), encoding="utf-8")
    try:
        yield pipe
    finally:
        sys.stdin = original
