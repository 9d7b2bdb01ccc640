"""Explanations as HTML that needs no script and no network."""

from collections.abc import Sequence
from html import escape

from ohae.explain.drawing.layout import LEGEND, Cell, colour_scale, heading, rows
from ohae.explain.hierarchy import Explanation

# Every rule is scoped, and overrides what a notebook or a host page does to tables.
STYLE = """
.ohae-explanations { display: flex; flex-wrap: wrap; gap: 0 2em; align-items: flex-start; }
figure.ohae-explanation { margin: 0 0 1.2em; max-width: 100%; overflow-x: auto; }
figure.ohae-explanation figcaption { font-weight: 600; margin-bottom: .3em; position: sticky; left: 0; }
figure.ohae-explanation table {
  border-collapse: separate; border-spacing: 2px; width: auto; margin: 0; table-layout: auto;
}
figure.ohae-explanation table tbody tr { background: none; }
figure.ohae-explanation table td { border: 0; padding: 0; text-align: center; white-space: nowrap; line-height: 1.25; }
figure.ohae-explanation table td.phrase {
  border: 1px solid #bbb; border-radius: 3px; padding: .15em .3em; color: #000; print-color-adjust: exact;
}
figure.ohae-explanation small { display: block; font-size: .7em; color: #000; font-variant-numeric: tabular-nums; }
"""


def fragment(explanation: Explanation) -> str:
    """One explanation, for a page that includes `STYLE`."""
    return _figure(explanation, colour_scale(explanation))


def side_by_side(explanations: Sequence[Explanation]) -> str:
    """Explanations on one colour scale, with their style and legend."""
    scale = colour_scale(*explanations)
    figures = "".join(_figure(explanation, scale) for explanation in explanations)
    return f'<style>{STYLE}</style><div class="ohae-explanations">{figures}</div><p>{LEGEND}</p>'


def page(explanations: Sequence[Explanation]) -> str:
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Explanation</title>
<body style="font-family: system-ui, sans-serif; margin: 1.5em">
{side_by_side(explanations)}
</body>
</html>
"""


def _figure(explanation: Explanation, scale: float) -> str:
    table = "".join(map(_row, rows(explanation, scale)))
    # MathJax in a notebook would typeset a text with two dollar signs.
    return (
        '<figure class="ohae-explanation tex2jax_ignore mathjax_ignore" tabindex="0">'
        f'<figcaption>{escape(heading(explanation))}</figcaption><table lang="ko">{table}</table></figure>'
    )


def _row(cells: Sequence[Cell]) -> str:
    parts, column = [], 0
    for cell in cells:
        if cell.column > column:
            parts.append(f'<td colspan="{cell.column - column}"></td>')
        parts.append(
            f'<td class="phrase" colspan="{cell.columns}" style="background: {cell.colour}">'
            f"{escape(cell.text)}<small>{cell.value}</small></td>"
        )
        column = cell.column + cell.columns
    return f"<tr>{''.join(parts)}</tr>"
