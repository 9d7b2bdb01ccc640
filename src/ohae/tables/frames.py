"""A table in memory: a pandas or Polars data frame, an Arrow table, a Hugging Face dataset, or a dict of lists."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

from ohae.errors import OhaeError
from ohae.tables.cells import TableError, as_text, filled
from ohae.tables.header import positions
from ohae.tables.reader import Row, _checked

FRAME = "the data frame"
"""Its name in messages."""


class Frame(Protocol):
    """Gives a column's values by the column's name."""

    def __getitem__(self, name: Any, /) -> Any: ...


def read_frame(frame: Frame, columns: Sequence[str], header: bool = True) -> Iterator[Row]:
    """`columns` as text, as `read_table` gives a file's. Rows count from 1, and so do columns without a `header`."""
    names = frame if isinstance(frame, Mapping) else getattr(frame, "column_names", getattr(frame, "columns", None))
    if names is None:
        raise OhaeError(f"give a file's path, a data frame or a dict of columns, not a {type(frame).__name__}")
    names = list(names)
    try:
        wanted = positions(names if header else range(1, len(names) + 1), columns, None)
        values = [_values(frame[names[index]], names[index]) for index in wanted]
        if len(set(map(len, values))) > 1:
            raise TableError(f"its columns differ in length: {', '.join(str(len(column)) for column in values)}")
        for number, cells in enumerate(zip(*values, strict=True), start=1):
            if filled(cells):
                yield Row(
                    number, {name: _checked(cell, name, number) for name, cell in zip(columns, cells, strict=True)}
                )
    except TableError as error:
        raise OhaeError(f"{FRAME}, row {error.row}: {error}" if error.row else f"{FRAME}: {error}") from error


def _values(column: Any, name: object) -> list[object]:
    """As plain Python values, with None for a missing one."""
    if isinstance(column, str) or not hasattr(column, "__len__"):
        raise TableError(f"{as_text(name)!r} must be a list with a value for each row")
    if hasattr(column, "notna"):
        column = column.astype(object).where(column.notna(), None)
    elif hasattr(column, "to_pylist"):
        column = column.to_pylist()
    return [value.tolist() if hasattr(value, "tolist") else value for value in column]
