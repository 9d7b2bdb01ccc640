"""The one reader of users' tables, for every stage and command."""

from ohae.tables.cells import fold
from ohae.tables.reader import STANDARD_INPUT, TEXT, Format, Row, read_table

__all__ = ["STANDARD_INPUT", "TEXT", "Format", "Row", "fold", "read_table"]
