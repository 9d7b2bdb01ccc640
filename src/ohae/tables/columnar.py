"""Tables that are held by column: Parquet, and in memory a data frame, an Arrow table, a dataset or a dict of lists."""

from collections.abc import Iterator, Mapping, Sequence
from typing import IO, Any, Protocol

from ohae.errors import OhaeError
from ohae.tables.cells import Contents, Unreadable, as_text, distinct, filled, matching
from ohae.tables.problems import reported_as

FRAME = "the data frame"


class Frame(Protocol):
    def __getitem__(self, name: Any, /) -> Any: ...


def read_frame(frame: Frame, has_header: bool, wanted: Sequence[str]) -> Contents:
    own = frame if isinstance(frame, Mapping) else getattr(frame, "column_names", getattr(frame, "columns", None))
    if own is None:
        raise OhaeError(f"give a file's path, a data frame or a dict of columns, not a {type(frame).__name__}")
    header = [as_text(name if has_header else number) for number, name in enumerate(own, start=1)]
    named = zip(distinct(header), own, strict=True)
    values = {key: _values(frame[name], key) for key, name in named if matching(wanted, key)}
    if len(set(lengths := [len(column) for column in values.values()])) > 1:
        raise OhaeError(f"{FRAME}: its columns differ in length: {', '.join(map(str, lengths))}")
    rows = enumerate(zip(*values.values(), strict=True), start=1)
    return Contents(header, ((at, dict(zip(values, cells, strict=True))) for at, cells in rows if filled(cells)))


def _values(column: Any, name: str) -> list[object]:
    if isinstance(column, str) or not hasattr(column, "__len__"):
        raise OhaeError(f"{FRAME}: {name!r} must be a list with a value for each row")
    if hasattr(column, "notna"):
        column = column.astype(object).where(column.notna(), None)
    return list(map(_plain, column))


def read_parquet(file: IO[bytes], wanted: Sequence[str]) -> Contents:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def rows() -> Iterator[Mapping[str, object]]:
        names = [name for name in dict.fromkeys(header) if matching(wanted, name)]
        with reported_as("bad_parquet", pa.ArrowException, OSError):
            for batch in table.iter_batches(batch_size=1024, columns=names, use_threads=False):
                keys = distinct(batch.schema.names)
                yield from (dict(zip(keys, map(_plain, row), strict=True)) for row in zip(*batch.columns, strict=True))

    with reported_as("bad_parquet", pa.ArrowException, OSError):
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        header = table.schema_arrow.names
    return Contents(header, enumerate(rows(), start=1))


def _plain(value: Any) -> object:
    """An Arrow or NumPy value as Python's own."""
    try:
        plain = value.as_py() if hasattr(value, "as_py") else value.tolist() if hasattr(value, "tolist") else value
        return plain.decode() if isinstance(plain, bytes) else plain
    except (OverflowError, ValueError, LookupError):  # Such as a date past the year 9999.
        return Unreadable(getattr(value, "type", value))
