"""What every drawing of an explanation shares: its columns, its colours and its words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ohae.explain.hierarchy import Explanation, Phrase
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
