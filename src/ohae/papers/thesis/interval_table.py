"""Looking up a model's figure in the table of intervals, as a cell for a report."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ohae.evaluation.summary import CHANGE_COLUMNS
from ohae.outputs import TOXIC
from ohae.tables.printed import Row

STAND_IN = "‡"


class Figure(NamedTuple):
    set: str
    name: str
    subset: str = "all"

    def __str__(self) -> str:
        return ".".join(part for part in (self.set, self.subset, self.name) if part != "all")

    @property
    def lower_is_better(self) -> bool:
        is_false_alarm = self.name.endswith(("fpr_at_recall", "flagged", "fped"))
        return is_false_alarm or self.name.endswith(("recall_lost", "calibration_error"))


class IntervalTable:
    """The rows of `intervals.tsv`, by model and figure."""

    def __init__(self, rows: Sequence[Row], outputs: Mapping[str, Sequence[str]]) -> None:
        """`outputs` has each model's."""
        self.rows = {(r["model"], Figure(r["set"], r["figure"], r["subset"])): r for r in rows if r["value"] != ""}
        self.models = list(dict.fromkeys(model for model, _ in self.rows))
        self.figures = {figure: int(row["rows"]) for (_, figure), row in self.rows.items()}
        """Each with its number of rows."""
        self._outputs = outputs

    @property
    def caption(self) -> str:
        """How to read a cell."""
        seeds = (
            "A figure with ± is a mean over seeds with their standard deviation, and its intervals allow for that "
            "spread. A model without it was trained once."
            if any(row["seed_sd"] for row in self.rows.values())
            else "Each model was trained with one seed, so they leave out how much training varies."
        )
        stand_in = f"{STAND_IN} marks a model that has only a hate score, which is set against labels of any abuse."
        return f"Brackets are 95% bootstrap intervals over the texts. {seeds} {stand_in}"

    def sets_with(self, name: str) -> list[str]:
        """The sets on which some model has this figure."""
        return [figure.set for figure in self.figures if figure[1:] == (name, "all")]

    def stands_in(self, model: str, figure: Figure) -> bool:
        """Whether the figure is about abuse, and rests on the model's `hate` score for want of a `toxic` one."""
        return figure.name.startswith(f"{TOXIC}_") and TOXIC not in self._outputs.get(model, ())

    def value(self, model: str, figure: Figure) -> float | None:
        """None where the model has no such figure."""
        return float(row["value"]) if (row := self.rows.get((model, figure))) else None

    def brief(self, model: str, figure: Figure) -> str | None:
        """The figure, and its spread if there are several seeds."""
        if not (row := self.rows.get((model, figure))):
            return None
        spread = f" ± {float(row['seed_sd']):.3f}" if row["seed_sd"] else ""
        return f"{float(row['value']):.3f}{STAND_IN * self.stands_in(model, figure)}{spread}"

    def cell(self, model: str, figure: Figure) -> str | None:
        """That, with its interval."""
        if not (row := self.rows.get((model, figure))):
            return None
        return f"{self.brief(model, figure)} [{_number(row, 'low'):.2f}, {_number(row, 'high'):.2f}]"

    def change(self, model: str, figure: Figure, against: str = "baseline") -> str | None:
        """Its paired difference from the baseline's or the control's, with an interval."""
        row, column = self.rows.get((model, figure)), CHANGE_COLUMNS[against]
        if not row or row[column] == "":
            return None
        return "{:+.3f} [{:+.2f}, {:+.2f}]".format(*(_number(row, column + end) for end in ("", "_low", "_high")))

    def direction(self, model: str, figure: Figure, against: str = "baseline") -> int:
        """1 if that difference's whole interval is for the better, -1 if for the worse, and otherwise 0."""
        row = self.rows.get((model, figure), {})
        low, high = (_number(row, CHANGE_COLUMNS[against] + end) for end in ("_low", "_high"))
        return ((low > 0) - (high < 0)) * (-1 if figure.lower_is_better else 1)


def _number(row: Row, column: str) -> float:
    return float(row.get(column) or "nan")
