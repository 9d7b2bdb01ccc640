"""The head of the results page: what the release gains over plain training, and what it costs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ohae.evaluation.groups import FPR, LEAST_ROWS
from ohae.evaluation.labelled import BUDGETS, budget_name, figure_name
from ohae.evaluation.suite import BEHAVIOURS, CONTRAST, KMHAS, RESTYLED
from ohae.evaluation.summary import CHANGE_COLUMNS
from ohae.outputs import HATE, TOXIC
from ohae.papers.thesis.interval_table import Figure, IntervalTable
from ohae.tables.printed import Row, table

_MODELS = {
    "baseline": "`baseline` is the thesis's model without mitigation, and it learns from the main corpus alone.",
    "control": "`control` is a further variant to set the release against.",
    "release": "`release` is the model that the pipeline chose on the valid sets.",
    "packaged": "`packaged` is the model that ships with the package.",
}
_SAME = "It is the packaged model."
_MORE_DATA = (
    "The release also learns from the other corpora, by default K-MHaS's training rows among them, so a gain is the "
    "data's as much as the method's. Its first designs were compared on dev and the test sets, so its figures may be "
    "a little optimistic.\n"
)
_WORST_LISTED = 3
_LEAST_SENTENCES = 5


def headline(figures: IntervalTable) -> dict[Figure, str]:
    """The figures that a reader decides by, with their titles."""
    titles = {
        Figure("dev", "auc"): "Hate: AUC on dev",
        Figure(KMHAS, "auc"): "Hate: AUC on K-MHaS",
        Figure("dev", "toxic_auc"): "Any abuse: AUC on dev",
        Figure("apeach", "toxic_auc"): "Any abuse: AUC on APEACH",
        Figure("traffic", "recall", "comments"): "Abusive comments flagged",
        Figure("traffic", "flagged", "comments"): "Harmless comments flagged",
        **{
            Figure(name, "fpr_at_recall"): f"Keyword false alarms: {name.replace('_', ' ')}"
            for name in figures.sets_with("fpr_at_recall")
            if not name.endswith("_substituted")
        },
        Figure(KMHAS, "worst_group_recall"): f"Recall of the worst group, at {FPR:.0%} false alarms",
        Figure(CONTRAST, "accuracy"): "Contrast pairs with both right",
        Figure(RESTYLED, "recall_lost"): "Recall lost to the worst rewording",
    }
    return {figure: title for figure, title in titles.items() if figure in figures.figures}


@dataclass(frozen=True)
class Overview:
    """The main models' figures, with their rows of the detailed tables."""

    figures: IntervalTable
    keywords: Sequence[Row]
    groups: Sequence[Row]
    behaviours: Sequence[Row]
    outputs: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """The release's figures, by output."""

    @property
    def models(self) -> list[str]:
        """The main models that this run has. The packaged one is left out where it is the release."""
        return [m for m in _MODELS if m in self.figures.models and not (m == "packaged" and self._is_released)]

    @cached_property
    def _is_released(self) -> bool:
        return all(self.figures.value("release", f) == self.figures.value("packaged", f) for f in self.figures.figures)

    def markdown(self, recall: float) -> str:
        """`recall` is the share of hate that is caught at the threshold of `fpr_at_recall`."""
        figures, titles = self.figures, headline(self.figures)
        others = [model for model in CHANGE_COLUMNS if model in self.models]
        rows = (
            [
                f"{title} {'↓' if figure.lower_is_better else '↑'}",
                *(figures.cell(model, figure) for model in self.models),
                *(self._verdict(figure, other) for other in others),
            ]
            for figure, title in titles.items()
        )
        parts = [
            "## Gains and costs\n",
            " ".join([*map(_MODELS.__getitem__, self.models), *[_SAME] * self._is_released, _MORE_DATA]),
            table(["figure", *self.models, *(f"release against {other}" for other in others)], rows),
            "Keyword false alarms (`fpr_at_recall`) are the share of harmless keyword sentences flagged at the "
            f"threshold that catches {recall:.0%} of dev's hate. An arrow shows which way is better. The tables use a "
            "fixed draw of K-MHaS and of the traffic, and `variants/release.json` has the release's figures on all. "
            f"{figures.caption}\n",
            *self._other_costs(titles),
            *self._worst_groups_and_kinds(),
            "## The worst keywords\n",
            f"Each set's `fpr_at_recall`, followed by the highest rates of keywords with {_LEAST_SENTENCES} sentences "
            "or more.\n",
            table(["set", *self.models], map(self._worst_keywords, figures.sets_with("fpr_at_recall"))),
            "## Precision and recall at few false alarms\n",
            "Each cell is precision / recall at the threshold that flags that share of the set's negative rows. "
            "Precision depends on how much of the set is positive, and will be lower where hate is rarer.\n",
            table(["set", "labels", "false alarms", *self.models], self._budgets()),
            *self._outputs(),
        ]
        return "\n".join(parts)

    def _verdict(self, figure: Figure, against: str) -> str | None:
        if not (change := self.figures.change("release", figure, against)):
            return None
        return f"{change}, {('within noise', 'gain', '**cost**')[self.figures.direction('release', figure, against)]}"

    def _other_costs(self, shown: Mapping[Figure, str]) -> Iterator[str]:
        """So that a short table hides no loss."""
        figures = self.figures
        if worse := [f for f in figures.figures if f not in shown and figures.direction("release", f) < 0]:
            yield "Of all the other figures in `details/intervals.tsv`, the release is worse beyond noise on these:\n"
            rows = ([f"`{f}`", figures.cell("baseline", f), figures.cell("release", f)] for f in worse)
            yield table(["figure", "baseline", "release"], rows)

    def _worst_groups_and_kinds(self) -> Iterator[str]:
        def worst(rows: Sequence[Row], column: str, model: str) -> str:
            own = sorted((row for row in rows if row["model"] == model), key=lambda row: float(row["value"]))
            return ", ".join(f"{row[column]} {float(row['value']):.2f}" for row in own[:_WORST_LISTED])

        large = [row for row in self.groups if int(row["rows"]) >= LEAST_ROWS]
        tables = [("groups", large, "group"), (BEHAVIOURS, self.behaviours, "kind")]
        if lines := [[name, *(worst(rows, column, m) for m in self.models)] for name, rows, column in tables if rows]:
            yield "## The worst groups and behaviours\n"
            yield (
                f"The lowest recalls among K-MHaS's attacked groups with {LEAST_ROWS} rows or more, and the lowest "
                "accuracies among the kinds of model-written cases. A model that has only `hate` answers every case "
                "with that. The plots below show them all.\n"
            )
            yield table(["of", *self.models], lines)

    def _worst_keywords(self, name: str) -> list[str]:
        cells = [name]
        for model in self.models:
            rows = [r for r in self.keywords if (r["model"], r["domain"]) == (model, name)]
            rates = {r["keyword"]: float(r["fpr_at_recall"]) for r in rows if int(r["rows"]) >= _LEAST_SENTENCES}
            worst = sorted(rates, key=rates.__getitem__, reverse=True)[:_WORST_LISTED]
            listed = ", ".join(f"{keyword} {rates[keyword]:.2f}" for keyword in worst if rates[keyword])
            cells.append(": ".join(filter(None, [self.figures.brief(model, Figure(name, "fpr_at_recall")), listed])))
        return cells

    def _budgets(self) -> Iterator[list[str]]:
        for output, labels in ((HATE, "hate"), (TOXIC, "any abuse")):
            for name in self.figures.sets_with(figure_name(output, "calibration_error")):
                for percent in BUDGETS:
                    pair = [Figure(name, figure_name(output, budget_name(f, percent))) for f in ("precision", "recall")]
                    cells = (" / ".join(self.figures.cell(m, f) or "–" for f in pair) for m in self.models)
                    yield [name, labels, f"{percent}%", *cells]

    def _outputs(self) -> Iterator[str]:
        columns = {"auc": "AUC", "ap": "average precision", "recall": "recall"}
        if rows := [[name, *(f"{found[f]:.3f}" for f in columns)] for name, found in self.outputs.items()]:
            yield "## The release's outputs\n"
            yield "These are of the whole test sets, since a draw would hold too few rows of a rare output.\n"
            yield table(["output", *columns.values()], rows)
