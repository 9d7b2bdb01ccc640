"""The variants' results as Markdown, beside the thesis's."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ohae.papers.thesis.interval_table import IntervalTable
from ohae.tables.printed import Row, table

# Oh (2022): F1 on dev, and accuracy on its test sets.
_THESIS_COLUMNS = [("dev", "f1"), ("petition", "accuracy"), ("news", "accuracy"), ("conversation", "accuracy")]
_THESIS = {
    "baseline": (0.795, 0.5737, 0.9068, 0.5981),
    "aug_ugt": (0.7895, 0.6516, 0.8432, 0.7383),
    "aug_formal": (0.800, 0.6762, 0.9449, 0.6682),
    "soc_id": (0.8203, 0.6557, 0.822, 0.6962),
    "soc_pmi": (0.819, 0.5573, 0.7415, 0.6962),
}
# The figures of the table of every model, each with the one set that it is shown for, or None for all.
_COLUMNS = {
    "fpr_at_recall": None,
    "f1": "dev",
    "auc": None,
    "worst_group_recall": None,
    "accuracy": "contrast",
    "mean": "behaviours",
}
_PLOTS = ("by_domain", "against_recall", "by_keyword", "groups", "behaviours", "implicit", "training")
_NOT_LIKE_FOR_LIKE = """\
These are not like for like:

- The thesis's test sets are not public. Ours are drawn from other text, and reviewed by other means.
- It does not print its label mapping. Ours is `{mapping}`; `constant` shows what always answering "hate" scores.
- It tuned all of `klue/bert-base` and selected on dev. This run selected on {select_on}, and tuned {layers} layers of
  `{checkpoint}`.
- Accuracy on harmless sentences rises with the threshold alone. `fpr_at_recall` holds recall fixed instead.
"""


class ThesisPage:
    """The sections of the results page that list every model."""

    def __init__(self, figures: IntervalTable, sets: Mapping[str, Row], restyled: Mapping[str, Row]) -> None:
        """`sets` has the counts of each domain's test set, and `restyled` each model's recall by style."""
        self._figures, self._sets, self._restyled = figures, sets, restyled
        self._models = figures.models

    def markdown(self, run: Mapping[str, Any]) -> str:
        """`run` names this run's mapping, checkpoint, layers and select_on."""
        unreviewed = any(counts["unreviewed"] for counts in self._sets.values())
        others = [model for model in self._models if model != "baseline"]
        parts = [
            "## Every model\n",
            "† rests on sentences that nobody has reviewed.\n" if unreviewed else "",
            self._table(self._models, self._figures.cell),
            "## Change from the baseline\n\nPaired on the same resamples. Seed-to-seed noise is not included.\n",
            self._table(others, self._figures.change),
            "## Beside the thesis\n\nOurs / the thesis's, each model at its own threshold: 0.5 for the variants.\n",
            self._beside_thesis(),
            _NOT_LIKE_FOR_LIKE.format_map(run),
            "## `fpr_at_recall` by kind of sentence\n",
            self._subsets(),
            "## Recall on restyled hate\n\nDev's hateful comments, reworded, at the threshold of `fpr_at_recall`.\n",
            self._by_style(),
            "## The test sets\n",
            self._set_counts(),
            "## Plots\n",
            *(f"![{name}](plots/{name}.png)\n" for name in _PLOTS),
        ]
        return "\n".join(filter(None, parts))

    def _table(self, models: Sequence[str], cell: Callable[[str, str, str], str | None]) -> str:
        columns = [(name, figure) for figure in _COLUMNS for name in self._figures.sets_with(figure)]
        columns = [(name, figure) for name, figure in columns if _COLUMNS[figure] in (name, None)]
        header = ["model", *(f"{self._marked(name)} {figure}" for name, figure in columns)]
        return table(header, ([model, *(cell(model, *column) for column in columns)] for model in models))

    def _beside_thesis(self) -> str:
        def cell(model: str, place: int) -> str:
            ours = self._figures.value(model, *_THESIS_COLUMNS[place])
            theirs = str(_THESIS[model][place]) if model in _THESIS else "–"
            return f"– / {theirs}" if ours is None else f"{ours:.3f} / {theirs}"

        header = ["model", *(f"{self._marked(name)} {figure}" for name, figure in _THESIS_COLUMNS)]
        return table(
            header, ([model, *(cell(model, i) for i in range(len(_THESIS_COLUMNS)))] for model in self._models)
        )

    def _subsets(self) -> str:
        rows = (
            [
                self._marked(name),
                kind,
                count,
                *(self._figures.value(m, name, "fpr_at_recall", kind) for m in self._models),
            ]
            for (name, kind), count in self._figures.subsets_with("fpr_at_recall").items()
        )
        return table(["domain", "kind", "sentences", *self._models], rows)

    def _by_style(self) -> str:
        styles = list(next(iter(self._restyled.values())))
        return table(["model", *styles], ([model, *map(row.get, styles)] for model, row in self._restyled.items()))

    def _set_counts(self) -> str:
        header = ["domain", "sentences", "substituted", "unreviewed", "rejected as hateful", "as broken", "uncovered"]
        rows = (
            [name, c["sentences"], c["substituted"], c["unreviewed"], *c["rejected"].values(), c["uncovered"]]
            for name, c in self._sets.items()
        )
        return table(header, rows)

    def _marked(self, name: str) -> str:
        return f"{name}†" if self._sets.get(name, {}).get("unreviewed") else name
