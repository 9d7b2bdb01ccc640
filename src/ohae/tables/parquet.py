"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator, Sequence
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ohae.tables.cells import RawRow, TableError, Unreadable
from ohae.tables.header import positions


def read_parquet(file: IO[bytes], columns: Sequence[str]) -> Iterator[RawRow]:
    """The wanted values of each row."""
    try:
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        header = table.schema_arrow.names
        names = [header[index] for index in positions(header, columns, None)]
        batches = table.iter_batches(batch_size=1024, columns=list(dict.fromkeys(names)), use_threads=False)
        rows = (row for batch in batches for row in zip(*(map(_value, batch[name]) for name in names), strict=True))
        for number, values in enumerate(rows, start=1):
            if isinstance(values[0], list | dict):
                raise TableError(f"{columns[0]!r} holds many values, not one text: give each text its own row", number)
            yield number, values
    except (pa.ArrowException, OSError) as error:
        raise TableError(f"not a Parquet file, or a damaged one: {str(error).partition(chr(10))[0]}") from error


def _value(scalar: Any) -> object:
    try:
        return scalar.as_py()
    except (OverflowError, ValueError, LookupError) as error:
        # Arrow has dates past the year 9999, and time zones, that Python does not.
        return Unreadable(f"holds a {scalar.type} that cannot be read ({error}): save the column as text")
