"""CSV and TSV. The separator is the one that splits the header into the wanted columns."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice

from ohae.corpora.tables.cells import MAX_TEXT_CHARACTERS, RawRow, TableError, filled, quote
from ohae.corpora.tables.header import MAX_HEADER_ROW, likeliest_header, likelihood, select
from ohae.corpora.tables.lines import MAX_ROW_CHARACTERS

SEPARATORS = ",\t;|"
# A table of one column has no separator, so its commas are text. This noncharacter never occurs in a file.
_NO_SEPARATOR = "\uffff"
_QUOTING_RULE = 'put the whole cell in quotation marks and double those inside it, as in "a ""b"", c"'


def read_delimited(lines: Iterator[str], columns: Sequence[str]) -> Iterator[RawRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_CHARACTERS + 1))
    top = list(islice(lines, MAX_HEADER_ROW))
    headers = {separator: likeliest_header(_loose_rows(top, separator), columns) for separator in SEPARATORS}
    separator = max(headers, key=lambda candidate: likelihood(headers[candidate], columns))
    header_row, names = headers[separator]

    above = csv.reader(top, delimiter=separator, skipinitialspace=True)
    row_ends = [0, *(above.line_num for _ in islice(above, header_row))]
    header_text = "".join(top[row_ends[header_row - 1] : row_ends[header_row]])
    # Spaces after a separator are layout if the header has them too, and otherwise text.
    spaced = separator != "\t" and f"{separator} " in header_text

    body = chain(top[row_ends[header_row] :], lines)
    rows = _rows(body, separator if len(names) > 1 else _NO_SEPARATOR, spaced, header_row + 1, len(names))
    yield from select(rows, headers[separator], columns)


def _loose_rows(lines: Sequence[str], separator: str) -> Iterator[RawRow]:
    try:
        yield from enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), start=1)
    except csv.Error:
        return  # An overlong cell is reported with its row once the header is known.


def _rows(lines: Iterator[str], separator: str, spaced: bool, first: int, width: int) -> Iterator[RawRow]:
    feed = _Feed(lines)
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=spaced, strict=True)
    for number in count(first):
        feed.start_row(number)
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if separator != "\t":
                raise _explain(error, feed.taken[0], number) from None
            # Many programs write TSV with no quoting at all, so a quotation mark that quotes no cell is text.
            cells = feed.keep_one_line().removesuffix("\n").split("\t")
        if cells is None:
            return
        if separator == "\t" and len(feed.taken) > 1 and all(line.count("\t") == width - 1 for line in feed.taken):
            raise TableError(f"a quotation mark joins {len(feed.taken)} whole rows into one: {_QUOTING_RULE}", number)
        if extra := filled(cells[width:]):
            raise TableError(
                f"more cells than the header's {width}, from {quote(extra[:1])} on: "
                f"if {separator!r} is part of a text, {_QUOTING_RULE}",
                number,
            )
        # In a table of one column, "" is an empty text and not an empty row.
        if filled(cells) or len(cells) == width == 1:
            yield number, cells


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

    def keep_one_line(self) -> str:
        self._returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
        return self.taken[0]

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._lines)
        self._characters += len(line)
        if self._characters > MAX_ROW_CHARACTERS:
            raise TableError(f"the row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters", self._number)
        self.taken.append(line)
        return line
