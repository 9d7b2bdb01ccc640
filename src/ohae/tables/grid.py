"""Rows of cells, as CSV and workbooks hold them: which is the header, and which are data."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ohae.tables.cells import Contents, Fields, as_text, distinct, filled, fold
from ohae.tables.problems import TableError

MAX_HEADER_ROW = 50

_NUMBER_OR_DATE = re.compile(r"\d[\d\s.:/년월일-]*")

Cells = tuple[int, Sequence[object]]
"""A row's number and its cells. A table without a header has the numbers of its columns as row 0."""


def find_header(top: Sequence[Cells], columns: Sequence[str]) -> Cells:
    """The first of these rows, none of them blank, that fills the table's width. Any above it are a title.

    The width is that of the first row that names the columns or, if none does, that of most rows.
    """
    named = [row for row in top if names_all(row, columns)]
    if not named:
        usual = Counter(_places(row) for row in top).most_common(1)
        return next((row for row in top if _fills(row, usual[0][0])), (0, []))
    first, at = named[0], top.index(named[0])
    above, below, places = top[:at], top[at + 1 :], _places(first)
    if len(places) == 1 and named[1:2] == below[:1] != [] and len(_places(below[0])) > 1 and mostly_wide(below[1:]):
        return below[0]  # Its title is the very word that heads a column.
    # Numbers and dates are likelier data or a title than headings. Over them, even a row with gaps is the header.
    if _has_number(first):
        return next((row for row in above if len(_places(row)) > 1 and _fills(row, places[-1:])), first)
    if not above or (above[-1][0] < first[0] - 1 and (not below or below[0][0] == first[0] + 1)):
        return first  # A blank row sets the title apart.
    if len(places) == 1:  # In one column a title is as wide as the table, so only a single row is taken for one.
        return first if len(above) == len(_places(above[0])) == 1 else find_header(top, [])
    return next((row for row in above if _fills(row, places) and not _has_number(row)), first)


def names_all(row: Cells, columns: Sequence[str]) -> bool:
    return bool(columns) and set(map(fold, columns)) <= set(map(fold, filled(row[1])))


def mostly_wide(rows: Sequence[Cells]) -> bool:
    return 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows)


def _places(row: Cells) -> tuple[int, ...]:
    return tuple(place for place, cell in enumerate(row[1]) if as_text(cell).strip())


def _has_number(row: Cells) -> bool:
    return any(_NUMBER_OR_DATE.fullmatch(cell.strip()) for cell in filled(row[1]))


def _fills(row: Cells, places: Sequence[int]) -> bool:
    """The first column may go unnamed, as pandas leaves its index."""
    return set(places[1:] or places) <= set(_places(row))


def under(header: Cells, rows: Iterable[Cells]) -> Contents:
    if not (places := _places(header)):
        raise TableError("empty")
    names = [as_text(cell) for cell in header[1]][: places[-1] + 1]
    return Contents(names, _data(header[0], names, rows), header[0] or None)


def _data(header_row: int, names: Sequence[str], rows: Iterable[Cells]) -> Iterator[Fields]:
    keys, headings = distinct(names), [name.strip().casefold() for name in filled(names)]
    one_column, previous = len(headings) == 1 and header_row > 0, header_row
    for number, cells in rows:
        plain = [cell.strip().casefold() for cell in filled(cells)]
        if header_row and len(plain) == len(headings) and sorted(plain) == sorted(headings):
            # Joined exports repeat their header. Any other likeness may be a text, follow a title or move the columns.
            if plain != headings or header_row > 1 or one_column:
                raise TableError("header_again", number, other_row=header_row)
        elif one_column:  # Here a blank row is an empty text, and a workbook does not store it.
            yield from ((blank, {}) for blank in range(previous + 1, number))
            yield (previous := number), dict(zip(keys, cells, strict=False))
        elif plain:
            yield number, dict(zip(keys, cells, strict=False))
