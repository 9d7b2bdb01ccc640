"""Looking up a model's figure in the table of intervals, as a cell for Markdown."""

from collections.abc import Sequence

from ohae.evaluation.summary import CHANGE_COLUMNS
from ohae.tables.printed import Row


class IntervalTable:
    """The rows of `intervals.tsv`, by model, set, subset and figure."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = {(r["model"], r["set"], r["subset"], r["figure"]): r for r in rows if r["value"] != ""}
        self.models = list(dict.fromkeys(row["model"] for row in rows))

    def sets_with(self, figure: str) -> list[str]:
        """The sets on which some model has this figure."""
        return list(dict.fromkeys(key[1] for key in self.rows if key[2:] == ("all", figure)))

    def subsets_with(self, figure: str) -> dict[tuple[str, str], int]:
        """Each set and subset that has this figure, with its number of rows."""
        rows = self.rows.items()
        return {key[1:3]: int(row["rows"]) for key, row in rows if key[2] != "all" and key[3] == figure}

    def value(self, model: str, name: str, figure: str, subset: str = "all") -> float | None:
        """None where the model has no such figure."""
        row = self.rows.get((model, name, subset, figure))
        return float(row["value"]) if row else None

    def cell(self, model: str, name: str, figure: str, subset: str = "all") -> str | None:
        """The figure with its interval."""
        return self._cell((model, name, subset, figure), "{:.3f} [{:.2f}, {:.2f}]", "value", "low", "high")

    def change(self, model: str, name: str, figure: str, subset: str = "all", against: str = "baseline") -> str | None:
        """Its paired difference from the baseline's or the control's, with an interval."""
        fields = (CHANGE_COLUMNS[against] + end for end in ("", "_low", "_high"))
        return self._cell((model, name, subset, figure), "{:+.3f} [{:+.2f}, {:+.2f}]", *fields)

    def direction(self, model: str, name: str, figure: str, subset: str, against: str) -> int:
        """1 if that difference's interval lies above 0, -1 if below, and otherwise 0."""
        row = self.rows[model, name, subset, figure]
        low, high = (float(row[CHANGE_COLUMNS[against] + end] or "nan") for end in ("_low", "_high"))
        return (low > 0) - (high < 0)

    def _cell(self, key: tuple[str, str, str, str], form: str, *fields: str) -> str | None:
        row = self.rows.get(key)
        return form.format(*(float(row[f] or "nan") for f in fields)) if row and row[fields[0]] != "" else None
