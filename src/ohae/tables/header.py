"""Finding the header under any title, and the wanted columns in it."""

from collections.abc import Sequence

from ohae.tables.cells import RawRow, TableError, as_text, filled, fold, quote

MAX_HEADER_ROW = 50


class MissingColumnError(TableError):
    """The header lacks a wanted column."""


def names_all(row: RawRow, columns: Sequence[str]) -> bool:
    """Whether each of `columns` is a cell of this row."""
    return likelihood(row, columns)[0] == len(columns)


def likelihood(row: RawRow, columns: Sequence[str]) -> tuple[int, int]:
    """How many of `columns` the row names, and then its width."""
    names = [fold(cell) for cell in filled(row[1])]
    named = sum(fold(column) in names for column in columns)
    # With no name to go by, a header is the first row that is wider than a title.
    return named, len(names) if named else min(len(names), 2)


def likeliest_header(top: Sequence[RawRow], columns: Sequence[str]) -> RawRow:
    """The first row that names every column or, failing that, the row to quote in the error."""
    complete = next((row for row in top if names_all(row, columns)), None)
    return complete or max(top, key=lambda row: likelihood(row, columns), default=(0, []))


def wider_header(top: Sequence[RawRow], header: RawRow, columns: Sequence[str]) -> RawRow | None:
    """The next row, if `header` may be a title that is the very word that heads a column below it."""
    below = next((row for row in top if row[0] > header[0]), None)
    return (
        below if below and len(filled(header[1])) == 1 < len(filled(below[1])) and names_all(below, columns) else None
    )


def positions(header: Sequence[object], columns: Sequence[str], row: int | None) -> list[int]:
    """Where each column is. An exact name wins over one in another letter case."""
    names = [as_text(cell) for cell in header]
    found = []
    for column in columns:
        matches = [i for i, name in enumerate(names) if name == column] or [
            i for i, name in enumerate(names) if fold(name) == fold(column)
        ]
        if not matches:
            raise MissingColumnError(f"no column named {column!r}; found {quote(filled(names)) or 'none'}", row)
        if len(matches) > 1:
            raise TableError(f"{len(matches)} columns are named {column!r}: rename all but one", row)
        found.append(matches[0])
    return found
