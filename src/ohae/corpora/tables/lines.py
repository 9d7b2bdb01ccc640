"""Formats with a row per line: plain text and JSON Lines."""

import codecs
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import IO

from ohae.corpora.tables.cells import RawRow, TableError, quote
from ohae.corpora.tables.header import positions

# Room for the longest text with every character as a JSON escape.
MAX_ROW_CHARACTERS = 16_000_000

_positions = lru_cache(maxsize=64)(positions)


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
    if len(columns) > 1:
        raise TableError(f"plain text has a text per line and no columns, but {quote(columns)} were asked for")
    for number, line in enumerate(lines, start=1):
        yield number, [line.removesuffix("\n")]


def parse_object(line: str) -> dict[str, object] | None:
    try:
        # Numbers stay as they were written.
        value = json.loads(line, parse_int=str, parse_float=str, strict=False)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def read_json_lines(lines: Iterable[str], columns: Sequence[str]) -> Iterator[RawRow]:
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        if (fields := parse_object(line)) is None:
            raise TableError(f"JSON Lines has one whole JSON object per line; found {quote([line.strip()])}", number)
        try:
            wanted = _positions(tuple(fields), tuple(columns), None)
        except TableError as error:
            raise TableError(str(error), number) from None
        values = list(fields.values())
        yield number, [values[index] for index in wanted]
