"""Explanations in a terminal. Everything is passed as `Text`, which rich never reads as markup."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.columns import Columns
from rich.console import Console, Group
from rich.text import Text

from ohae.explain.drawing import LEGEND, Cell, colour_scale, column_edges, heading, rows
from ohae.explain.hierarchy import Explanation


def print_explanations(explanations: Sequence[Explanation], console: Console) -> None:
    scale = colour_scale(*explanations)
    blocks = [Group(Text(heading(e), "bold"), *_lines(rows(e, scale), console.width), Text()) for e in explanations]
    console.print(Columns(blocks, padding=(0, 4)))
    console.print(Text(LEGEND, "dim"))


def _lines(grid: Sequence[Sequence[Cell]], room: int) -> list[Text]:
    edges = column_edges(grid, lambda cell: max(cell_len(cell.text), len(cell.value) + 2))
    if edges[-1] > room:
        return [_flowing(number, row) for number, row in enumerate(grid, start=1)]
    return [line for row in grid for line in _aligned(row, edges)]


def _aligned(row: Sequence[Cell], edges: Sequence[int]) -> tuple[Text, Text]:
    """The phrases, over brackets that show their extent without colour."""
    words, values = Text(), Text()
    for cell in row:
        left, width = edges[cell.column], edges[cell.column + cell.columns] - edges[cell.column]
        for line, content in ((words, cell.text), (values, f"└{cell.value:─^{width - 2}}┘")):
            piece = Text(content, _style(cell))
            piece.align("center", width)
            line.pad_right(left - line.cell_len)
            line.append(piece)
    return words, values


def _flowing(number: int, row: Sequence[Cell]) -> Text:
    """A level as a line that can wrap, for a text too long for columns."""
    phrases = (Text(f"[{cell.text} {cell.value}]", _style(cell)) for cell in row)
    return Text(" ").join([Text(f"{number}.", "dim"), *phrases])


def _style(cell: Cell) -> str:
    return f"#000000 on {cell.colour}"
