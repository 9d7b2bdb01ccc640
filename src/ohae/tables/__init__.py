"""The one reader and the one writer of users' tables, for every stage and command."""

from ohae.tables.cells import TEXT, fold
from ohae.tables.problems import TableError
from ohae.tables.reader import STANDARD_INPUT, Format, Row, Source, Stream, list_columns, open_table, read_table

__all__ = [
    "STANDARD_INPUT",
    "TEXT",
    "Format",
    "Row",
    "Source",
    "Stream",
    "TableError",
    "fold",
    "list_columns",
    "open_table",
    "read_table",
]
