"""The rows of a CSV or TSV file, and the quotation marks and separators that would cut or join them."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice

from ohae.tables.body import select
from ohae.tables.cells import MAX_TEXT_CHARACTERS, RawRow, TableError, filled, quote
from ohae.tables.header import MAX_HEADER_ROW
from ohae.tables.layout import Layout, find_layout
from ohae.tables.lines import MAX_ROW_CHARACTERS
from ohae.tables.row_warnings import RowWarnings

# A CSV table of one column has no separator, so its commas are text. This noncharacter never occurs in a file.
_NO_SEPARATOR = "\uffff"
_QUOTING_RULE = 'put the whole cell in quotation marks and double those inside it, as in "a ""b"", c"'


def read_delimited(lines: Iterator[str], columns: Sequence[str], tsv: bool, warnings: RowWarnings) -> Iterator[RawRow]:
    """The header decides the separator. Only if it has none does `tsv` matter."""
    lines = (line.removeprefix("\ufeff") for line in lines)  # Each of several joined files brings a byte-order mark.
    top = list(islice(lines, MAX_HEADER_ROW))
    layout = find_layout(top, columns)
    separator = layout.separator if len(layout.header[1]) > 1 else "\t" if tsv else _NO_SEPARATOR
    rows = _rows(chain(top[layout.body_start :], lines), separator, layout, warnings)
    return select(rows, layout.header, columns)


def _rows(lines: Iterator[str], separator: str, layout: Layout, warnings: RowWarnings) -> Iterator[RawRow]:
    header_row, names = layout.header
    width = max(index for index, name in enumerate(names, start=1) if filled([name]))
    # Some programs end every row with a separator. In a few rows only, it is a sign of a text that was split.
    most_cells = max(len(names), min((len(cells) for _, cells in layout.below), default=0))
    feed = _Feed(lines)
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=layout.spaced, strict=True)
    for number in count(header_row + 1):
        feed.start_row(number)
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if separator != "\t":
                raise _explain(error, feed.taken[0], number) from None
            cells = feed.split_first_line()
        if cells is None:
            return
        if separator == "\t" and _quotes_are_text(cells, feed.taken, width, len(names)):
            if width == 1:
                warnings.add("a quotation over several lines is read as a text per line; CSV keeps it whole", number)
            cells = feed.split_first_line()

        extra = filled(cells[width:])
        if not extra and len(cells) > most_cells:
            extra = filled(cells[1:])[-1:]
        if extra:
            raise TableError(
                f"more cells than the header's {width}, from {quote(extra[:1])} on: "
                f"name every column, and if {separator!r} is part of a text, {_QUOTING_RULE}",
                number,
            )
        if len(feed.taken) > 1 and sum(line.count(separator) >= width - 1 for line in feed.taken) > 1:
            warnings.add("a quoted cell holds lines that look like whole rows, so check its quotation marks", number)
        if len(cells) < width and filled(cells):
            warnings.add(f"fewer cells than the header's {width}, so check for a line break in a text", number)
        yield number, cells


def _quotes_are_text(cells: Sequence[str], lines: Sequence[str], width: int, header_cells: int) -> bool:
    """Many programs write TSV with no quoting at all, so marks that would join whole cells or rows are text."""
    if len(lines) > 1 and all(width <= line.count("\t") + 1 <= header_cells for line in lines if line.strip()):
        return True
    return len(cells) < width and any("\t" in cell for cell in cells)


def _explain(error: csv.Error, line: str, number: int) -> TableError:
    if "field limit" in str(error):
        limit = f"the limit of {MAX_TEXT_CHARACTERS:,} characters"
        return TableError(f"a cell is longer than {limit}, or its quotation mark never closes", number)
    return TableError(f"a quotation mark does not close at its cell's end in {quote([line])}: {_QUOTING_RULE}", number)


class _Feed:
    """Lines for `csv.reader`, which remembers those of the current row so that they can be read again."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._returned: deque[str] = deque()
        self.start_row(0)

    def start_row(self, number: int) -> None:
        self.taken: list[str] = []
        self._number, self._characters = number, 0

    def split_first_line(self) -> list[str]:
        """Split the row's first line at its tabs, and leave its other lines for the next rows."""
        self._returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
        return self.taken[0].removesuffix("\n").split("\t")

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._lines)
        self._characters += len(line)
        if self._characters > MAX_ROW_CHARACTERS:
            raise TableError(f"the row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters", self._number)
        self.taken.append(line)
        return line
