"""Tables that are held by column: Parquet, and in memory a data frame, an Arrow table, a dataset or a dict of lists."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any, Protocol

from ohae.errors import OhaeError
from ohae.tables.cells import Contents, Fields, Unreadable, as_text, distinct, filled
from ohae.tables.problems import TableError

FRAME = "the data frame"
"""Its name in messages."""


class Frame(Protocol):
    """Gives a column's values by the column's name."""

    def __getitem__(self, name: Any, /) -> Any: ...


def read_frame(frame: Frame, has_header: bool, wanted: list[str]) -> Contents:
    """`wanted` is looked at only once the rows are read, and no other column is touched."""
    own = frame if isinstance(frame, Mapping) else getattr(frame, "column_names", getattr(frame, "columns", None))
    if own is None:
        raise OhaeError(f"give a file's path, a data frame or a dict of columns, not a {type(frame).__name__}")
    header = [as_text(name if has_header else number) for number, name in enumerate(own, start=1)]

    def rows() -> Iterator[Fields]:
        names = dict(zip(distinct(header), own, strict=True))
        values = {key: _values(frame[names[key]], key) for key in wanted}
        if len(set(lengths := [len(column) for column in values.values()])) > 1:
            raise OhaeError(f"{FRAME}: its columns differ in length: {', '.join(map(str, lengths))}")
        for number, cells in enumerate(zip(*values.values(), strict=True), start=1):
            if filled(cells):
                yield number, dict(zip(values, cells, strict=True))

    return Contents(header, rows())


def _values(column: Any, name: str) -> list[object]:
    """As plain Python values, with None for a missing one."""
    if isinstance(column, str) or not hasattr(column, "__len__"):
        raise OhaeError(f"{FRAME}: {name!r} must be a list with a value for each row")
    if hasattr(column, "notna"):
        column = column.astype(object).where(column.notna(), None)
    elif hasattr(column, "to_pylist"):
        column = column.to_pylist()
    return [value.tolist() if hasattr(value, "tolist") else value for value in column]


def read_parquet(file: IO[bytes], wanted: list[str]) -> Contents:
    """A batch of rows at a time. `wanted` is as in `read_frame`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    @contextmanager
    def explaining_damage() -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError) as error:
            raise TableError("bad_parquet", reason=str(error).partition("\n")[0]) from error

    def batches() -> Iterator[Mapping[str, object]]:
        names = [name for name in dict.fromkeys(header) if name in wanted]
        with explaining_damage():
            for batch in table.iter_batches(batch_size=1024, columns=names, use_threads=False):
                keys = distinct(batch.schema.names)
                for cells in zip(*(map(_value, column) for column in batch.columns), strict=True):
                    yield dict(zip(keys, cells, strict=True))

    with explaining_damage():
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        header = table.schema_arrow.names
    return Contents(header, enumerate(batches(), start=1))


def _value(scalar: Any) -> object:
    try:
        value = scalar.as_py()
        return value.decode("utf-8") if isinstance(value, bytes) else value
    except (OverflowError, ValueError, LookupError):
        # Arrow has dates past the year 9999, and time zones, that Python does not.
        return Unreadable(str(scalar.type), in_spreadsheet=False)
