"""Which rows under a header are data: not the blank ones, and not another header."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from ohae.tables.cells import RawRow, TableError, as_text, filled, quote
from ohae.tables.header import MAX_HEADER_ROW, positions

_NUMBER = re.compile(r"\d+(\.\d+)?")
_NO_NUMBER = {"", "-", "na", "n/a", "nan", "none", "null"}


def select(rows: Iterator[RawRow], header: RawRow, columns: Sequence[str]) -> Iterator[RawRow]:
    """The wanted cells of the rows of data. Programs leave out a row's last cells when they are empty."""
    if not header[1]:
        raise TableError("the table is empty")
    wanted = positions(header[1], columns, header[0])
    names = _keys(header[1])
    text_name = names[wanted[0]]
    filled_names = filled(names)
    one_column = len(filled_names) == 1
    if not one_column:
        rows = (row for row in rows if any(map(_key, row[1])))
        top = list(islice(rows, MAX_HEADER_ROW))
        _refuse_second_header([row for row in top if _keys(row[1]) != names], text_name, wanted)
        rows = chain(top, rows)

    previous = header[0]
    for number, cells in rows:
        if one_column:
            # Here a blank row is an empty text, and a workbook does not store it.
            yield from ((blank, [""] * len(wanted)) for blank in range(previous + 1, number))
            previous = number
        values = [cells[index] if index < len(cells) else "" for index in wanted]
        if _key(values[0]) in filled_names and _is_header(keys := _keys(cells), names, text_name):
            # Only a plain repeat is safe to skip. Any other may be a text, follow a title or move the columns.
            if keys == names and header[0] == 1 and not one_column:
                continue
            raise TableError(
                f"the header of row {header[0]} appears again: give each table its own file, "
                "or rename the column if this row is a text",
                number,
            )
        yield number, values


def _key(cell: object) -> str:
    """A cell to compare with the header's. `fold` is too slow for every row of a file."""
    return as_text(cell).strip().casefold()


def _keys(cells: Sequence[object]) -> list[str]:
    keys = [_key(cell) for cell in cells]
    while keys and not keys[-1]:
        keys.pop()
    return keys


def _has_digit(keys: Iterable[str]) -> bool:
    return any(character.isdigit() for key in keys for character in key)


def _is_header(keys: Sequence[str], names: Sequence[str], text_name: str) -> bool:
    return text_name in keys and not _has_digit(key for key in keys if key not in names)


def _refuse_second_header(top: Sequence[RawRow], text_name: str, wanted: Sequence[int]) -> None:
    """A first row with no digit is a header if it has a word above a column of numbers."""
    if not top:
        return
    first, *below = (_keys(cells) for _, cells in top)
    if not below or _has_digit(first):
        return

    def heads_numbers(index: int) -> bool:
        values = [keys[index] if index < len(keys) else "" for keys in below]
        # A wanted column of two values holds labels, which may well mix words and numbers.
        enough = text_name in first or (len(set(values)) > 2 if index in wanted else len(values) > 1)
        return enough and first[index] not in _NO_NUMBER and all(map(_NUMBER.fullmatch, values))

    if any(map(heads_numbers, range(len(first)))):
        raise TableError(
            f"{quote(filled(top[0][1]))} looks like a second header: keep one header, "
            "or move this row down if it is data",
            top[0][0],
        )
