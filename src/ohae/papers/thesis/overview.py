"""The head of the results page: what the release gains over plain training, and what it costs, in one table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ohae.evaluation.groups import FPR, LEAST_ROWS
from ohae.evaluation.labelled import BUDGETS, NINE_LABELS, budget_name, figure_name
from ohae.evaluation.suite import BEHAVIOURS, CONTRAST, KMHAS, RESTYLED
from ohae.evaluation.summary import CHANGE_COLUMNS
from ohae.outputs import HATE, PROFANITY, TOXIC
from ohae.papers.thesis.interval_table import IntervalTable
from ohae.tables.printed import Row, table

_MODELS = {
    "baseline": "`baseline` is the thesis's model without mitigation.",
    "control": "`control` is the release's encoder trained plainly, so the gap between the two is the recipe's own.",
    "release": "`release` is the model that the pipeline chose on the valid sets.",
    "packaged": "`packaged` is the small model that ships with the package.",
}
_CHOSEN_ON = (
    "The release is chosen on the valid sets, so its figures there are optimistic. The default recipe's first design "
    "choices were compared on BEEP!'s dev set and on APEACH, so figures on those two may be a little optimistic too.\n"
)
_WORST_LISTED = 3
_LEAST_SENTENCES = 5


@dataclass(frozen=True)
class _Line:
    title: str
    name: str
    figure: str
    subset: str = "all"
    on_valid: bool = False

    @property
    def lower_is_better(self) -> bool:
        return self.figure.endswith(("fpr_at_recall", "recall_lost", "calibration_error"))


@dataclass(frozen=True)
class Overview:
    """The main models' figures on both sides, with each model's outputs and its rows of the detailed tables."""

    test: IntervalTable
    valid: IntervalTable
    outputs: Mapping[str, Sequence[str]]
    keywords: Sequence[Row]
    groups: Sequence[Row]
    behaviours: Sequence[Row]

    @property
    def models(self) -> list[str]:
        """The main models that this run has."""
        return [model for model in _MODELS if model in self.test.models]

    def markdown(self, recall: float) -> str:
        """`recall` is the share of hate that is caught at the threshold of `fpr_at_recall`."""
        lines = [line for line in self._lines() if any(self._cell(line, model) for model in self.models)]
        others = [model for model in CHANGE_COLUMNS if model in self.models]
        rows = (
            [
                f"{line.title} {'↓' if line.lower_is_better else '↑'}",
                *(self._cell(line, model) for model in self.models),
                *(self._verdict(line, other) for other in others),
            ]
            for line in lines
        )
        parts = [
            "## Gains and costs\n",
            " ".join(_MODELS[model] for model in self.models) + "\n",
            f"`fpr_at_recall` is the share of harmless sentences flagged at the threshold that catches {recall:.0%} of "
            "dev's hate. An arrow shows which way is better. Brackets are 95% bootstrap intervals over the texts; they "
            "leave out how much training varies by seed. docs/metrics.md defines every figure.\n",
            table(["figure", *self.models, *(f"release against {other}" for other in others)], rows),
            _CHOSEN_ON,
            *self._stand_ins(),
            *self._worst_groups_and_kinds(),
            "## The worst keywords\n",
            f"Each set's `fpr_at_recall`, followed by the highest rates of keywords with {_LEAST_SENTENCES} sentences "
            "or more.\n",
            table(["set", *self.models], map(self._worst_keywords, self.test.sets_with("fpr_at_recall"))),
            "## Precision and recall at few false alarms\n",
            "Each cell is precision / recall at the threshold that flags that share of the set's negative rows. "
            "Precision depends on how much of the set is positive, and will be lower where hate is rarer.\n",
            table(["set", "output", "false alarms", *self.models], self._budgets()),
        ]
        return "\n".join(parts)

    def _lines(self) -> Iterator[_Line]:
        for output in (HATE, TOXIC, PROFANITY):
            auc = figure_name(output, "auc")
            yield from (_Line(f"AUC of `{output}`, {name}", name, auc) for name in self.test.sets_with(auc))
            yield _Line(f"AUC of `{output}`, valid", "valid", auc, on_valid=True)
        yield _Line("F1, dev", "dev", "f1")
        yield _Line("Recall, dev", "dev", "recall")
        yield _Line("Macro-F1 over hate and not hate, kmhas", KMHAS, "macro_f1")
        yield _Line("Macro-F1 over its nine labels, kmhas", KMHAS, NINE_LABELS)
        yield _Line(f"Recall of the worst group at {FPR:.0%} false alarms, kmhas", KMHAS, "worst_group_recall")
        yield _Line("Contrast pairs with both right", CONTRAST, "accuracy")
        yield _Line("Behaviours, mean over kinds", BEHAVIOURS, "mean")
        yield _Line("Behaviours, worst kind", BEHAVIOURS, "worst")
        for name in self.test.sets_with("fpr_at_recall"):
            yield _Line(f"`fpr_at_recall`, {name}", name, "fpr_at_recall")
        for name, style in self.test.subsets_with("recall_lost"):
            yield _Line(f"Recall lost to the style {style}", name, "recall_lost", style)
        yield _Line("Recall lost to the worst style, valid", RESTYLED, "recall_lost", on_valid=True)
        for output in (HATE, TOXIC):
            yield _Line(f"Calibration error of `{output}`, dev", "dev", figure_name(output, "calibration_error"))

    def _cell(self, line: _Line, model: str) -> str | None:
        return (self.valid if line.on_valid else self.test).cell(model, line.name, line.figure, line.subset)

    def _verdict(self, line: _Line, against: str) -> str | None:
        side = self.valid if line.on_valid else self.test
        key = "release", line.name, line.figure, line.subset, against
        if not (change := side.change(*key)):
            return None
        if not (direction := side.direction(*key)):
            return f"{change}, within noise"
        return f"{change}, {'gain' if (direction < 0) == line.lower_is_better else '**cost**'}"

    def _stand_ins(self) -> Iterator[str]:
        if lacking := [f"`{model}`" for model, outputs in self.outputs.items() if TOXIC not in outputs]:
            yield (
                f"These models have no `toxic` output: {', '.join(lacking)}. Their `hate` score stands in for it, "
                "against the toxic labels and in the behaviours.\n"
            )
        if KMHAS in self.test.sets_with("macro_f1"):
            yield (
                "`kmhas.macro_f1` in a model's metrics file is over the nine labels where the model has those outputs, "
                "and otherwise over hate and not hate. `kmhas.labels` says which.\n"
            )

    def _worst_groups_and_kinds(self) -> Iterator[str]:
        def worst(rows: Sequence[Row], column: str, model: str) -> str:
            own = sorted((row for row in rows if row["model"] == model), key=lambda row: float(row["value"]))
            return ", ".join(f"{row[column]} {float(row['value']):.2f}" for row in own[:_WORST_LISTED])

        large = [row for row in self.groups if int(row["rows"]) >= LEAST_ROWS]
        tables = [("groups", large, "group"), ("behaviours", self.behaviours, "kind")]
        if lines := [[name, *(worst(rows, column, m) for m in self.models)] for name, rows, column in tables if rows]:
            yield "## The worst groups and behaviours\n"
            yield (
                f"The lowest recalls among K-MHaS's attacked groups with {LEAST_ROWS} rows or more, and the lowest "
                "accuracies among the kinds of model-written cases. The plots below show them all.\n"
            )
            yield table(["of", *self.models], lines)

    def _worst_keywords(self, name: str) -> list[str]:
        cells = [name]
        for model in self.models:
            rows = [r for r in self.keywords if (r["model"], r["domain"]) == (model, name)]
            rates = {r["keyword"]: float(r["fpr_at_recall"]) for r in rows if int(r["rows"]) >= _LEAST_SENTENCES}
            worst = sorted(rates, key=rates.__getitem__, reverse=True)[:_WORST_LISTED]
            listed = ", ".join(f"{keyword} {rates[keyword]:.2f}" for keyword in worst if rates[keyword])
            cells.append(f"{self.test.value(model, name, 'fpr_at_recall'):.3f}" + (f": {listed}" if listed else ""))
        return cells

    def _budgets(self) -> Iterator[list[str | None]]:
        for output in (HATE, TOXIC):
            for name in self.test.sets_with(figure_name(output, "calibration_error")):
                for percent in BUDGETS:
                    figures = [figure_name(output, budget_name(f, percent)) for f in ("precision", "recall")]
                    cells = (" / ".join(self.test.cell(m, name, f) or "–" for f in figures) for m in self.models)
                    yield [name, output, f"{percent}%", *cells]
