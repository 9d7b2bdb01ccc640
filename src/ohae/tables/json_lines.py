"""JSON Lines: an object per line."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from ohae.tables.cells import RawRow, TableError, quote
from ohae.tables.header import positions

HOW_TO_SAVE = "save one whole JSON object per line, as pandas does with to_json(orient='records', lines=True)"

_positions = lru_cache(maxsize=64)(positions)


class _Object(dict[str, Any]):
    """A JSON object that keeps its repeated keys, of which a plain dict holds only the last."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


# Numbers stay as they were written.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False, object_pairs_hook=_Object)


def read_json_lines(lines: Iterable[str], columns: Sequence[str]) -> Iterator[RawRow]:
    """The wanted values of each line that is not blank."""
    for number, line in enumerate(lines, start=1):
        if not (line := line.removeprefix("\ufeff").strip()):
            continue
        try:
            fields = _DECODER.decode(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, _Object):
            raise TableError(f"{quote([line])} is not JSON Lines: {HOW_TO_SAVE}", number)
        try:
            wanted = _positions(tuple(key for key, _ in fields.pairs), tuple(columns), None)
        except TableError as error:
            nested = any(isinstance(value, list | dict) for value in fields.values())
            raise TableError(
                f"{error}. If the line holds many rows, {HOW_TO_SAVE}" if nested else str(error), number
            ) from None
        values = [fields.pairs[index][1] for index in wanted]
        if isinstance(values[0], list | dict):
            raise TableError(f"{columns[0]!r} holds many values, not one text: {HOW_TO_SAVE}", number)
        yield number, values
