"""JSON and JSON Lines. A column is a dotted path, and each object of a list on the way to the texts is a row."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from ohae.tables.cells import MAX_ROW_CHARACTERS, TEXT, Contents, Fields, fold, matching
from ohae.tables.problems import TableError

_CHUNK = 1 << 16
_MOST_LISTED = 200

_Events = Iterator[tuple[str, Any]]
_folded = lru_cache(maxsize=4096)(fold)


class Repeated(str):
    """The last value of a key that an object has twice."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        fields = {}
        for key, value in pairs:
            fields[key] = Repeated(value) if key in fields else value
    return fields


# Numbers stay as they were written.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False, object_pairs_hook=_object)


def read_json(lines: Iterator[str], column: str | None) -> Contents:
    """`lines` may hold a long line in pieces. With no `column`, the header has the paths of the first objects."""
    top = _through_next_text(lines)
    first = _parsed(top[-1]) if top else None
    is_lines = not top or (first is not None and column is not None and _has(first, column))
    if first is not None and not is_lines:
        # One line alone may be a whole document that was saved without line breaks.
        top += (more := _through_next_text(lines))
        is_lines = bool("".join(more).strip())
    lines = chain(top, lines)
    if column is None:
        found = (("", each) for _, each in _lines(lines)) if is_lines else _document(lines)
        return Contents(_listed(islice(found, 10_000)), iter(()))
    if is_lines:
        rows: Iterator[Fields] = ((number, row) for number, each in _lines(lines) for row in _rows(each, column))
        if first is not None and not _has(first, column):
            raise TableError("no_column", 1, column=column, columns=_listed([("", first)]))
    else:
        rows = enumerate((row for each in _holding(_document(lines), column) for row in _rows(each, column)), start=1)
    head = list(islice(rows, 1))
    return Contents(
        list(head[0][1]) if head else [column], chain(head, rows), head[0][0] if head else None, ragged=True
    )


def carried_columns(rows: Iterable[Fields], text_column: str) -> list[str]:
    """Every row's keys, less those inside a value that does not hold the texts: such a value is carried whole."""
    names: dict[str, None] = {}
    for _, fields in rows:
        whole = tuple(f"{key}." for key, value in fields.items() if isinstance(value, dict))
        names.update({key: None for key in fields if key not in names and not key.startswith(whole)})
    return list(names) or [text_column]


def _through_next_text(lines: Iterator[str]) -> list[str]:
    taken = []
    for line in lines:
        taken.append(line)
        if line.strip():
            break
    return taken


def _parsed(line: str) -> dict[str, Any] | None:
    try:
        value = _DECODER.decode(line) if len(line) <= MAX_ROW_CHARACTERS else None
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _lines(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_ROW_CHARACTERS:
            raise TableError("long_row", number, limit=MAX_ROW_CHARACTERS)
        if line := line.removeprefix("\ufeff").strip():
            if (fields := _parsed(line)) is None:
                raise TableError("bad_json", number, reason=f"{line[:40]!r} is not one whole object, as line 1 is")
            yield number, fields


def _document(lines: Iterable[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of the outermost lists, with its list's path. What is left of an object around them follows."""
    import ijson  # type: ignore[import-untyped]

    held = 0

    def chunks() -> Iterator[bytes]:
        nonlocal held
        for line in lines:
            for start in range(0, len(line), _CHUNK):
                if (held := held + len(chunk := line[start : start + _CHUNK])) > MAX_ROW_CHARACTERS:
                    raise TableError("long_row", limit=MAX_ROW_CHARACTERS)
                yield chunk.encode()

    events: _Events = ijson.basic_parse(ijson.from_iter(chunks()), multiple_values=True)
    try:
        for event, _ in events:
            if event == "start_array":
                items = (_whole(*each, events) for each in iter(events.__next__, ("end_array", None)))
                found = (("", item if isinstance(item, dict) else {TEXT: item}) for item in items)
            elif event == "start_map":
                rest: dict[str, Any] = {}
                found = chain(_in_lists(events, "", rest), [("", rest)])  # type: ignore[assignment]
            else:
                raise ValueError("it holds a single value, and no object or list")
            for each in found:
                held = 0
                yield each
    except (ijson.JSONError, ValueError, ArithmeticError, RecursionError) as error:
        raise TableError("bad_json", reason=" ".join(str(error).rstrip("^\n -").split())[:160]) from None


def _in_lists(events: _Events, path: str, rest: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for _, key in iter(events.__next__, ("end_map", None)):
        event, value = next(events)
        if event == "start_map":
            rest[key] = {}
            yield from _in_lists(events, f"{path}{key}.", rest[key])
        elif event == "start_array":
            for each in iter(events.__next__, ("end_array", None)):
                if isinstance(item := _whole(*each, events), dict):
                    yield f"{path}{key}.", item
                else:
                    rest.setdefault(key, []).append(item)
        else:
            rest[key] = value


def _whole(event: str, value: Any, events: _Events) -> Any:
    if event == "start_map":
        return _object([(key, _whole(*next(events), events)) for _, key in iter(events.__next__, ("end_map", None))])
    if event == "start_array":
        return [_whole(*each, events) for each in iter(events.__next__, ("end_array", None))]
    return value


def _holding(found: Iterator[tuple[str, dict[str, Any]]], column: str) -> Iterator[dict[str, Any]]:
    """The objects of the one list that has `column`, which may leave out the list's own path."""
    chosen: str | None = None
    passed: dict[str, list[dict[str, Any]]] = {}
    for path, fields in found:
        if path and _folded(column).startswith(_folded(path)):
            fields = {path + key: value for key, value in fields.items()}
        if path == chosen:
            yield fields
        elif not _has(fields, column):
            if len(passed) < _MOST_LISTED and len(passed.setdefault(path, [])) < _MOST_LISTED:
                passed[path].append(fields)
        elif chosen is None:
            # Earlier objects of this list lack the text, which is for the reader to report.
            yield from (*passed.get(chosen := path, ()), fields)
        else:
            raise TableError("several_lists", columns=[chosen + column, path + column])
    if chosen is None:
        objects = ((path, each) for path in passed for each in passed[path])
        names = _listed(("" if next(iter(each), "").startswith(path) else path, each) for path, each in objects)
        raise TableError("no_column", column=column, columns=names) if names else TableError("empty")


def _rows(fields: dict[str, Any], column: str, path: str = "") -> Iterator[dict[str, object]]:
    """The object's values by path. There is a row for each object of a list that lies on the way to `column`."""
    row: dict[str, object] = {}
    inner: Iterable[dict[str, object]] | None = None
    for key, value in fields.items():
        name = path + key
        if not isinstance(value, dict | list):
            row[name] = value
        elif inner is None and _folded(column).startswith(_folded(name) + "."):
            items = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]
            inner = [each for item in items for each in _rows(item, column, f"{name}.")]
        else:
            row[name] = value
            row |= dict(_leaves(value, f"{name}.", through_lists=False))
    return iter([row]) if inner is None else (row | each for each in inner)


def _leaves(value: object, path: str, through_lists: bool, depth: int = 20) -> Iterator[tuple[str, object]]:
    for item in value if through_lists and isinstance(value, list) else [value]:
        for key, inner in item.items() if isinstance(item, dict) and depth else ():
            below = list(_leaves(inner, f"{path}{key}.", through_lists, depth - 1))
            yield from below or [(path + key, inner)]


def _has(fields: dict[str, Any], column: str) -> bool:
    """An empty list on the way to the column counts as having it."""
    return column in fields or (row := next(_rows(fields, column), None)) is None or bool(matching(row, column))


def _listed(objects: Iterable[tuple[str, dict[str, Any]]]) -> list[str]:
    names = {name: None for path, each in objects for name, _ in _leaves(each, path, through_lists=True)}
    return list(names)[:_MOST_LISTED]
