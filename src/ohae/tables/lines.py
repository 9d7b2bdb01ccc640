"""A file as lines of text, and plain text as a row per line."""

import codecs
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from ohae.tables.cells import RawRow, TableError, quote

# Room for the longest text with every character as a JSON escape.
MAX_ROW_CHARACTERS = 16_000_000


def decode(file: IO[bytes], encoding: str) -> Iterator[str]:
    """The file's lines, each ending in a line feed whatever the file used."""
    try:
        text = io.TextIOWrapper(file, "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding)
    except LookupError:
        raise TableError(f"encoding {encoding!r} is unknown: try utf-8, cp949 or utf-16") from None
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_CHARACTERS + 1), ""), start=1):
            if len(line) > MAX_ROW_CHARACTERS:
                raise TableError(f"line {number} is longer than the limit of {MAX_ROW_CHARACTERS:,} characters")
            yield line
    except UnicodeError:
        raise TableError(
            f"not {encoding.upper()} text: set `encoding` to the one it was saved in "
            "(Korean Excel's CSV is cp949, its Unicode Text utf-16, its CSV UTF-8 utf-8)"
        ) from None
    finally:
        if not file.closed:
            text.detach()  # Or the wrapper would close standard input.


def read_plain(lines: Iterable[str], columns: Sequence[str]) -> Iterator[RawRow]:
    """Each line as a text, the blank ones too."""
    if len(columns) > 1:
        raise TableError(f"plain text has a text per line and no columns, but {quote(columns)} were asked for")
    for number, line in enumerate(lines, start=1):
        yield number, [line.removesuffix("\n")]
