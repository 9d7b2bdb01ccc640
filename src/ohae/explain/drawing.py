"""Explanations drawn as a grid of coloured phrases, in HTML that needs no script and no network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate
from os import PathLike
from pathlib import Path

from ohae.errors import OhaeError
from ohae.explain.hierarchy import Explanation, Phrase
from ohae.files import check_output_file, write_text
from ohae.moderate.appeal import appeal_note
from ohae.text.normalise import printable

LEGEND = "Red and + push towards hate, blue and − away from it, in logits. Tokens come first, then longer phrases."
_METHODS = {"soc": "sampling and occlusion", "occlusion": "plain occlusion"}
# Both ends are light enough for black text.
_TOWARDS, _AWAY = (239, 106, 91), (86, 164, 223)


@dataclass(frozen=True)
class Cell:
    column: int
    columns: int
    text: str
    value: str
    colour: str


def rows(explanation: Explanation, scale: float) -> list[list[Cell]]:
    """A row for each level, on a grid with a column for each token. An importance of `scale` has the full colour."""
    tokens = explanation.levels[0]

    def cell(phrase: Phrase) -> Cell:
        covered = [i for i, token in enumerate(tokens) if phrase.start <= token.start < phrase.end]
        text = printable(explanation.text[phrase.start : phrase.end]).strip()
        return Cell(covered[0], len(covered), text, _signed(phrase.importance), _colour(phrase.importance / scale))

    return [[cell(phrase) for phrase in level] for level in explanation.levels]


def column_edges(grid: Sequence[Sequence[Cell]], width_of: Callable[[Cell], int]) -> list[int]:
    """Where each column starts and the last one ends, such that every cell fits."""
    widths = [0] * len(grid[0])
    for row in grid:
        for cell in row:
            end = cell.column + cell.columns
            widths[end - 1] += max(0, width_of(cell) - sum(widths[cell.column : end]))
    return list(accumulate(widths, initial=0))


def colour_scale(*explanations: Explanation) -> float:
    """One scale for all that are drawn together. It is at least a logit, so that noise stays pale."""
    return max(1.0, *(abs(phrase.importance) for e in explanations for level in e.levels for phrase in level))


def heading(explanation: Explanation) -> str:
    return f"{printable(explanation.model)}: score {explanation.score:.2f}, by {_METHODS[explanation.method]}"


def _signed(importance: float) -> str:
    return f"{importance:+.2f}".replace("-", "−") if round(importance, 2) else "0.00"


def _colour(share: float) -> str:
    full = _TOWARDS if share > 0 else _AWAY
    return "#" + "".join(f"{round(255 + (channel - 255) * abs(share)):02x}" for channel in full)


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


_SUFFIXES = (".html", ".png", ".svg")


@dataclass(frozen=True)
class Drawing:
    """One explanation, or several side by side."""

    explanations: tuple[Explanation, ...]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the drawing to `path`, whose name ends in .html, .png or .svg."""
        path = Path(path)
        check_drawable(path)
        if path.suffix.lower() == ".html":
            write_text(path, page(self.explanations))
        else:
            from ohae.explain.image import plot_explanations

            plot_explanations(path, self.explanations)

    def _repr_html_(self) -> str:
        return side_by_side(self.explanations)


class DrawnExplanation(Explanation):
    """What `Model.explain` returns: an explanation that a notebook draws.

    Example:
        >>> import ohae
        >>> before = ohae.load(lambda texts: [0.9 if "쿵쾅" in text else 0.1 for text in texts]).explain("심장이 쿵쾅")
        >>> after = ohae.load(lambda texts: [0.1] * len(texts)).explain(before.text)
        >>> before.score, after.score
        (0.9, 0.1)
        >>> before.beside(after).save("both.html")
    """

    def note(self) -> str:
        """Write a short note in Korean, to answer the text's writer when they appeal.

        Returns:
            Plain text with the verdict, the score and the threshold, the whole words behind a flag, and the model's
            version. It holds no logits and no path.

        Example:
            >>> import ohae
            >>> model = ohae.load(lambda texts: [0.9 if "바보" in text else 0.1 for text in texts])
            >>> print(model.explain("너는 정말 바보야").note())
            검토한 글: “너는 정말 바보야”
            판정: 혐오 표현에 해당합니다.
            혐오 표현 점수: 0.90 (기준: 0.50 이상)
            근거가 된 표현: “바보야”
            모델 버전: 알 수 없음
            이 결과는 자동 분류 모델이 낸 것이며, 틀릴 수 있습니다.
        """
        return appeal_note(self.text, self.verdict)

    def beside(self, *others: Explanation) -> Drawing:
        """A drawing of this explanation and `others` side by side, on one colour scale."""
        return Drawing((self, *others))

    def save(self, path: str | PathLike[str]) -> None:
        """Draw this explanation into `path`, whose name ends in .html, .png or .svg."""
        self.beside().save(path)

    def _repr_html_(self) -> str:
        return side_by_side([self])


def check_drawable(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise OhaeError(f"{path}: a drawing's name must end in one of {', '.join(_SUFFIXES)}")
    check_output_file(path)
