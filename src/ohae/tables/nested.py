"""JSON and JSON Lines. A column is a dotted path, and each object of a list on the way to the texts is a row."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice, starmap
from typing import Any

from ohae.tables.cells import MAX_ROW_CHARACTERS, TEXT, Contents, Fields, Unreadable, fold, matching
from ohae.tables.problems import TableError, reported_as

_CHUNK, _MOST_LISTED = 1 << 16, 200
_END_MAP, _END_LIST = ("end_map", None), ("end_array", None)
_Object = dict[str, Any]


def _object(pairs: Iterable[tuple[str, Any]]) -> _Object:
    fields: _Object = {}
    for key, value in pairs:
        fields[key] = Unreadable(value) if key in fields else value
    return fields


# Numbers stay as they were written.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False, object_pairs_hook=_object)


def read_json(lines: Iterator[str], wanted: Sequence[str]) -> Contents:
    """The first of `wanted` holds the texts. With none, the header has the paths in the first objects."""
    numbered = ((number, line) for number, line in enumerate(lines, start=1) if not line.isspace())
    top = list(islice(numbered, 1))
    first = _parsed(top[0][1]) if top else {}
    # One line alone may be a whole document that was saved without line breaks.
    is_row = not top or bool(wanted and matching([*(first or ()), *_paths(first, lists=False)], wanted[0]))
    top += islice(numbered, first is not None and not is_row)
    objects = _lines(chain(top, numbered)) if is_row or len(top) > 1 else _document(chain(top, numbered))
    if not wanted:
        paths = dict.fromkeys(path for _, each in islice(objects, 10_000) for path in _paths(each))
        return Contents(list(paths)[:_MOST_LISTED], iter(()))
    rows = _holding(objects, wanted)
    at, fields = next(rows, (0, dict.fromkeys(wanted)))
    return Contents(list(fields), chain([(at, fields)] if at else [], rows), at, ragged=True)


def _parsed(line: str) -> _Object | None:
    with suppress(ValueError, RecursionError):
        if len(line) <= MAX_ROW_CHARACTERS and isinstance(value := _DECODER.decode(line.lstrip("\ufeff")), dict):
            return value
    return None


def _lines(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int | None, _Object]]:
    for number, line in lines:
        if len(line) > MAX_ROW_CHARACTERS:
            raise TableError("long_row", number, limit=MAX_ROW_CHARACTERS)
        if (fields := _parsed(line)) is None:
            raise TableError("bad_json", number, reason=f"{line.strip()[:40]!r} is not one whole object, as line 1 is")
        yield number, fields


def _document(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int | None, _Object]]:
    """Each item of a list that is the document, with 0. In an object, each value and list item by path, with None."""
    import ijson  # type: ignore[import-untyped]

    held = 0

    def chunks() -> Iterator[bytes]:
        nonlocal held
        for chunk in (line[at : at + _CHUNK] for _, line in lines for at in range(0, len(line), _CHUNK)):
            if (held := held + len(chunk)) > MAX_ROW_CHARACTERS:
                raise TableError("long_row", limit=MAX_ROW_CHARACTERS)
            yield chunk.encode()

    def whole(event: str, value: Any) -> Any:
        if event == "start_map":
            return _object([(key, whole(*next(events))) for _, key in iter(events.__next__, _END_MAP)])
        return list(starmap(whole, iter(events.__next__, _END_LIST))) if event == "start_array" else value

    def within(path: str, event: str, value: Any) -> Iterator[tuple[str, Any]]:
        if event == "start_map":
            for _, key in iter(events.__next__, _END_MAP):
                yield from within(f"{path}.{key}" if path else key, *next(events))
        else:
            items = iter(events.__next__, _END_LIST) if event == "start_array" else [(event, value)]
            yield from ((path, whole(*each)) for each in items)

    events = ijson.basic_parse(ijson.from_iter(chunks()), multiple_values=True)
    with reported_as("bad_json", ijson.JSONError, ValueError, ArithmeticError, RecursionError):
        for path, item in (each for first in events for each in within("", *first)):
            held = 0
            yield (None, {path: item}) if path else (0, item if isinstance(item, dict) else {TEXT: item})


def _holding(objects: Iterable[tuple[int | None, _Object]], wanted: Sequence[str]) -> Iterator[Fields]:
    column, number, passed = wanted[0], 0, dict[str, None]()
    for line, each in objects:
        if line is None and not _leads_to(next(iter(each)), f"{column}."):
            passed |= dict.fromkeys(_paths(each) if len(passed) < _MOST_LISTED else ())
            continue
        for row in _rows(each, wanted):
            number = max(line or 0, number + 1)
            if column not in row and not matching(row, column):
                raise TableError("no_column", number, column=column, columns=list(dict.fromkeys(_paths(each))))
            yield number, row
    if passed and not number:
        raise TableError("no_column", column=column, columns=list(passed))


def _rows(fields: _Object, wanted: Sequence[str], path: str = "") -> list[_Object]:
    """The object's values by path. One that does not hold the texts is carried whole."""
    row: _Object = {}
    inner: list[_Object] = [{}]
    for key, value in fields.items():
        if isinstance(value, dict | list) and _leads_to(path + key, wanted[0]):
            items = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]
            inner = [each for item in items for each in _rows(item, wanted, f"{path}{key}.")]
        else:
            row[path + key] = value
            if isinstance(value, dict) and any(_leads_to(path + key, each) for each in wanted):
                row |= _rows(value, wanted, f"{path}{key}.")[0]
    return [row | each for each in inner]


@lru_cache(maxsize=4096)
def _leads_to(path: str, column: str) -> bool:
    return fold(column).startswith(f"{fold(path)}.")


def _paths(value: object, path: str = "", lists: bool = True) -> Iterator[str]:
    for item in value if lists and isinstance(value, list) else [value]:
        for key, inner in item.items() if isinstance(item, dict) and len(path) < _MOST_LISTED else ():
            yield from list(_paths(inner, f"{path}{key}.", lists)) or [path + key]
