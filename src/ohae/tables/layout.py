"""Where a CSV or TSV file has its header, and what separates its cells."""

import csv
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ohae.tables.cells import MAX_TEXT_CHARACTERS, RawRow, TableError, filled
from ohae.tables.header import likeliest_header, likelihood, names_all, wider_header

_SEPARATORS = ",\t;|"


@dataclass(frozen=True)
class Layout:
    """A file's first lines, read with one separator."""

    separator: str
    header: RawRow
    rows: list[RawRow]
    """Those that are not blank."""
    row_lines: list[Sequence[str]]
    """The lines that each row takes up, blank or not."""

    @property
    def below(self) -> list[RawRow]:
        """The rows under the header."""
        return [row for row in self.rows if row[0] > self.header[0]]

    @property
    def body_start(self) -> int:
        """The index of the first line under the header."""
        return sum(map(len, self.row_lines[: self.header[0]]))

    @property
    def spaced(self) -> bool:
        """Whether a space follows the header's separators, as it would in a sentence."""
        lines = self.row_lines[self.header[0] - 1] if self.header[0] else []
        return self.separator != "\t" and f"{self.separator} " in "".join(lines).rstrip()

    @property
    def has_columns(self) -> bool:
        """Whether the separator splits most rows under the header too."""
        return 2 * sum(len(cells) > 1 for _, cells in self.below) > len(self.below)


def find_layout(top: Sequence[str], columns: Sequence[str]) -> Layout:
    """The separator that shows every column soonest or, failing that, the one to use in the error."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_CHARACTERS + 1))
    layouts = [_read(top, separator, columns) for separator in _SEPARATORS]
    complete = [layout for layout in layouts if names_all(layout.header, columns)]
    if not complete:
        return max(layouts, key=lambda layout: likelihood(layout.header, columns))
    first = min(layout.header[0] for layout in complete)
    soonest = [_under_title(layout, columns) for layout in complete if layout.header[0] == first]
    return max(soonest, key=lambda layout: likelihood(layout.header, columns))


def _read(top: Sequence[str], separator: str, columns: Sequence[str]) -> Layout:
    reader = csv.reader(top, delimiter=separator, skipinitialspace=True)
    rows: list[RawRow] = []
    row_lines: list[Sequence[str]] = []
    start = 0
    with suppress(csv.Error):  # An overlong cell is reported with its row once the header is known.
        for number, cells in enumerate(reader, start=1):
            row_lines.append(top[start : reader.line_num])
            start = reader.line_num
            if filled(cells):
                rows.append((number, cells))
    return Layout(separator, likeliest_header(rows, columns), rows, row_lines)


def _under_title(layout: Layout, columns: Sequence[str]) -> Layout:
    """Tell a title over a wider table from a table of one column whose first text holds the column's name."""
    header = wider_header(layout.rows, layout.header, columns)
    if header is None or not (wider := replace(layout, header=header)).has_columns:
        return layout
    if wider.spaced:
        raise TableError(
            f"either this row or row {layout.header[0]} may be the header: "
            "delete the title above it, or put it in quotation marks if it is a text",
            header[0],
        )
    return wider
