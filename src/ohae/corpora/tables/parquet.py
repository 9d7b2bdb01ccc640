"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator, Sequence
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ohae.corpora.tables.cells import RawRow, TableError
from ohae.corpora.tables.header import positions


def read_parquet(file: IO[bytes], columns: Sequence[str]) -> Iterator[RawRow]:
    try:
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        header = table.schema_arrow.names
        names = [header[index] for index in positions(header, columns, None)]
        batches = table.iter_batches(batch_size=1024, columns=list(dict.fromkeys(names)), use_threads=False)
        rows = (row for batch in batches for row in zip(*(batch[name].to_pylist() for name in names), strict=True))
        yield from enumerate(rows, start=1)
    except (pa.ArrowException, OSError) as error:
        raise TableError(f"not a Parquet file, or a damaged one: {str(error).partition(chr(10))[0]}") from error
