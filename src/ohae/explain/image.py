"""Explanations as a PNG or an SVG."""

import math
from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path

from ohae.explain.drawing import LEGEND, Cell, colour_scale, column_edges, heading, rows
from ohae.explain.hierarchy import Explanation
from ohae.plots import figure

# Lengths are in points, the unit of the fonts, so that each box is as wide as its text.
_POINTS_PER_INCH = 72
_TEXT, _VALUE, _HEADING = 11, 7, 9
_ROW, _HEADING_ROW, _PADDING, _GAP = 30, 18, 10, 24
_MARGINS, _TITLE_LINE = 12, 16
_WIDEST_SHELF = 900


def plot_explanations(path: Path, explanations: Sequence[Explanation], note: str = "") -> None:
    """Side by side on one colour scale, on as many shelves as they need."""
    scale = colour_scale(*explanations)
    grids = [rows(explanation, scale) for explanation in explanations]
    headings = [heading(explanation) for explanation in explanations]
    # Text can be measured only once the figure has set the fonts, so its size comes afterwards.
    with figure(path, 1, 1, LEGEND, note) as drawing:
        edges = [column_edges(grid, _cell_width) for grid in grids]
        panel = _GAP + max(*(own[-1] for own in edges), *(_width(line, _HEADING) for line in headings))
        shelf = _GAP + _HEADING_ROW + _ROW * max(map(len, grids))
        across = max(1, min(len(grids), _WIDEST_SHELF // panel))
        title = drawing.get_suptitle().splitlines()
        width = max(across * panel - _GAP, *(_width(line, _TEXT) for line in title))
        height = math.ceil(len(grids) / across) * shelf - _GAP
        size = width + _MARGINS, height + _MARGINS + _TITLE_LINE * len(title)
        drawing.set_size_inches(size[0] / _POINTS_PER_INCH, size[1] / _POINTS_PER_INCH)

        axes = drawing.subplots()
        axes.set(xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        for index, (grid, own, line) in enumerate(zip(grids, edges, headings, strict=True)):
            left, top = index % across * panel, index // across * shelf
            axes.text(left, top + _HEADING_ROW / 2, line, size=_HEADING, va="center")
            for level, row in enumerate(grid):
                for cell in row:
                    start, end = own[cell.column], own[cell.column + cell.columns]
                    _box(axes, cell, left + start, top + _HEADING_ROW + level * _ROW, end - start)


def _box(axes: Axes, cell: Cell, left: int, top: int, width: int) -> None:
    axes.add_patch(Rectangle((left + 1, top + 1), width - 2, _ROW - 2, fc=cell.colour, ec="#bbbbbb", lw=0.6))
    axes.text(left + width / 2, top + 0.48 * _ROW, cell.text, size=_TEXT, ha="center")
    axes.text(left + width / 2, top + 0.84 * _ROW, cell.value, size=_VALUE, ha="center")


def _cell_width(cell: Cell) -> int:
    return _PADDING + max(_width(cell.text, _TEXT), _width(cell.value, _VALUE))


def _width(text: str, size: int) -> int:
    return math.ceil(text_to_path.get_text_width_height_descent(text, FontProperties(size=size), ismath=False)[0])
