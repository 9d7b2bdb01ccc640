"""Finding the header under any title, and the wanted columns in it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ohae.corpora.tables.cells import RawRow, TableError, as_text, filled, fold, quote

MAX_HEADER_ROW = 50


def count_columns(cells: Sequence[object], columns: Sequence[str]) -> int:
    """How many of `columns` these cells name."""
    names = set(map(fold, filled(cells)))
    return sum(fold(column) in names for column in columns)


def likeliest_header(rows: Iterable[RawRow], columns: Sequence[str]) -> RawRow:
    """The first row that names every column or, failing that, the row to quote in the error."""
    top = [row for row in islice(rows, MAX_HEADER_ROW) if filled(row[1])]
    for index, row in enumerate(top):
        if count_columns(row[1], columns) == len(columns):
            # A title may be the very word that heads a column below it.
            candidates = top[index : index + 2] if len(filled(row[1])) == 1 else [row]
            return max(candidates, key=lambda candidate: likelihood(candidate, columns))
    return max(top, key=lambda candidate: likelihood(candidate, columns), default=(0, []))


def likelihood(row: RawRow, columns: Sequence[str]) -> tuple[int, int]:
    named, width = count_columns(row[1], columns), len(filled(row[1]))
    # With no name to go by, a header is the first row that is wider than a title.
    return named, width if named else min(width, 2)


def positions(header: Sequence[object], columns: Sequence[str], row: int | None) -> list[int]:
    """Where each column is. An exact name wins over one in another letter case."""
    names = [as_text(cell) for cell in header]
    found = []
    for column in columns:
        matches = [i for i, name in enumerate(names) if name == column] or [
            i for i, name in enumerate(names) if fold(name) == fold(column)
        ]
        if not matches:
            raise TableError(f"no column named {column!r}; found {quote(filled(names)) or 'none'}", row)
        if len(matches) > 1:
            raise TableError(f"{len(matches)} columns are named {column!r}: rename all but one", row)
        found.append(matches[0])
    return found


def select(rows: Iterable[RawRow], header: RawRow, columns: Sequence[str]) -> Iterator[RawRow]:
    """The wanted cells of `rows`. Programs leave out a row's last cells when they are empty."""
    if not header[1]:
        raise TableError("the table is empty")
    wanted = positions(header[1], columns, header[0])
    for number, cells in rows:
        yield number, [cells[index] if index < len(cells) else "" for index in wanted]
