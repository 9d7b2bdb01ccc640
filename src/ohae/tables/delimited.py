"""CSV and TSV: the separator, and the quotation marks and separators that would cut or join rows."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, islice
from typing import NamedTuple

from ohae.tables.cells import MAX_ROW_CHARACTERS, MAX_TEXT_CHARACTERS, Contents, filled
from ohae.tables.grid import MAX_HEADER_ROW, Cells, find_header, mostly_wide, names_all, under
from ohae.tables.problems import RowWarnings, TableError

# A text is likelier to hold a comma than any of the others.
_SEPARATORS = "\t|;,"
# A CSV table of one column has no separator, so its commas are text. This noncharacter never occurs in a file.
_NO_SEPARATOR = "\uffff"


class _Layout(NamedTuple):
    """A file's first lines, read with one separator."""

    separator: str
    above: list[Cells]
    header: Cells
    below: list[Cells]
    body_start: int  # The index of the first line under the header.
    spaced: bool  # A space follows the header's separators, as it would in a sentence.


def read_delimited(
    lines: Iterator[str], columns: Sequence[str], has_header: bool, tsv: bool, warnings: RowWarnings
) -> Contents:
    """The header decides the separator. Only if it has none does `tsv` matter."""
    lines = (line.removeprefix("\ufeff") for line in lines)  # Each of several joined files brings a byte-order mark.
    top = list(islice(lines, MAX_HEADER_ROW))
    layout = _layout(top, columns, has_header)
    # With spaces after its separators, the header may be a title or a text that has the column's name in it.
    if layout.spaced and (rivals := [row[0] for row in layout.above + layout.below[:1] if names_all(row, columns)]):
        raise TableError("unclear_header", max(layout.header[0], rivals[0]), other_row=min(layout.header[0], rivals[0]))
    separator = layout.separator if len(layout.header[1]) > 1 else "\t" if tsv else _NO_SEPARATOR
    return under(layout.header, _rows(chain(top[layout.body_start :], lines), separator, layout, warnings))


def is_delimited(top: Sequence[str], columns: Sequence[str], piped: bool) -> bool:
    """Or else each line is a text. A table whose header is in doubt counts, so that it is refused."""
    layout = _layout(top, columns)
    if not names_all(layout.header, columns):
        return layout.separator == "\t" and any(names_all(row, columns) for row in layout.below)
    if len(layout.header[1]) == 1:
        return piped and not layout.above
    if layout.above:  # They would be dropped as a title, so a sentence with the word between commas is not enough.
        return mostly_wide(layout.below) and not layout.spaced
    return layout.separator == "\t" or mostly_wide(layout.below) or not layout.below


def _layout(top: Sequence[str], columns: Sequence[str], has_header: bool = True) -> _Layout:
    """With the separator that shows the columns or, if none does, the one that splits the most rows."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_CHARACTERS + 1))

    def merit(layout: _Layout) -> tuple[bool, bool, float, int]:
        width = len(layout.header[1])
        is_split = width > 1 and (mostly_wide(layout.below) or not (layout.above and layout.below))
        share = sum(len(cells) > 1 for _, cells in layout.below) / max(len(layout.below), 1)
        if has_header and names_all(layout.header, columns) and (is_split or width == 1):
            return True, is_split, -layout.header[0], width
        return False, is_split, share if is_split else -width, 0

    return max((_read(top, separator, columns, has_header) for separator in _SEPARATORS), key=merit)


def _read(top: Sequence[str], separator: str, columns: Sequence[str], has_header: bool) -> _Layout:
    reader = csv.reader(top, delimiter=separator, skipinitialspace=True)
    rows: list[Cells] = []
    ends = [0]
    with suppress(csv.Error):  # An overlong cell is reported with its row once the header is known.
        for number, cells in enumerate(reader, start=1):
            ends.append(reader.line_num)
            rows += [(number, cells)] if filled(cells) else []
    header = find_header(rows, columns) if has_header else (0, range(1, len(rows[0][1]) + 1 if rows else 1))
    at = header[0]
    spaced = separator != "\t" and f"{separator} " in "".join(top[ends[max(at - 1, 0)] : ends[at]]).rstrip()
    above, below = [row for row in rows if row[0] < at], [row for row in rows if row[0] > at]
    return _Layout(separator, above, header, below, ends[at], spaced)


def _rows(lines: Iterator[str], separator: str, layout: _Layout, warnings: RowWarnings) -> Iterator[Cells]:
    header_row, names = layout.header
    width = max(index for index, name in enumerate(names, start=1) if filled([name]))
    # Some programs end every row with a separator. One row cannot show that this is such a file.
    usual_cells = min(len(cells) for _, cells in layout.below) if len(layout.below) > 1 else 0
    taken, size = list[str](), 0  # The row's lines, and their characters.
    returned: list[str] = []  # Those that turned out to be later rows', last first.

    def next_line() -> str:
        nonlocal size
        taken.append(returned.pop() if returned else next(lines))
        if (size := size + len(taken[-1])) > MAX_ROW_CHARACTERS:
            raise TableError("long_row", number, limit=MAX_ROW_CHARACTERS)
        return taken[-1]

    def first_line_alone() -> list[str]:
        returned.extend(taken[:0:-1])
        del taken[1:]
        return taken[0].removesuffix("\n").split("\t")

    for number in count(header_row + 1):
        taken, size = [], 0
        # A reader for each row, since one that has met the end of the lines would not take those that are returned.
        reader = csv.reader(iter(next_line, None), delimiter=separator, skipinitialspace=layout.spaced, strict=True)
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if separator != "\t":
                if "field limit" in str(error) and len(taken) == 1:
                    raise TableError("long_cell", number, limit=MAX_TEXT_CHARACTERS) from None
                raise TableError("open_quote", number, line=taken[0][:200]) from None
            cells = first_line_alone()
        if cells is None:
            return
        if separator == "\t" and _quotes_are_text(cells, taken, width, len(names)):
            if width == 1:
                warnings.add("split_quotation", number)
            cells = first_line_alone()

        extra = filled(cells[width:])
        if not extra and len(cells) > len(names):
            # An empty last cell hides a text that was split, which pushed the rest of the row along.
            pushed = filled(cells[1:])
            extra = pushed[-1:] if len(cells) > usual_cells else [cell for cell in pushed if cell.startswith(" ")]
        if extra:
            raise TableError("more_cells", number, width=width, cell=extra[0][:200], separator=separator)
        if len(taken) > 1 and sum(line.count(separator) >= width - 1 for line in taken) > 1:
            warnings.add("joined_rows", number)
        if len(cells) < width and filled(cells):
            warnings.add("fewer_cells", number)
        yield number, cells


def _quotes_are_text(cells: Sequence[str], lines: Sequence[str], width: int, header_cells: int) -> bool:
    """Many programs write TSV with no quoting at all, so marks that would join whole cells or rows are text."""
    if len(lines) > 1 and all(width <= line.count("\t") + 1 <= header_cells for line in lines if line.strip()):
        return True
    return len(cells) < width and any("\t" in cell for cell in cells)
