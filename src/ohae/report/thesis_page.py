"""The variants' results as Markdown, beside the thesis's."""

from collections.abc import Mapping, Sequence
from typing import Any

from ohae.report.markdown import table
from ohae.report.tsv import Row

# Oh (2022): F1 on dev, and accuracy on its test sets.
_THESIS_COLUMNS = [("dev", "f1"), ("petition", "accuracy"), ("news", "accuracy"), ("conversation", "accuracy")]
_THESIS = {
    "baseline": (0.795, 0.5737, 0.9068, 0.5981),
    "aug_ugt": (0.7895, 0.6516, 0.8432, 0.7383),
    "aug_formal": (0.800, 0.6762, 0.9449, 0.6682),
    "soc_id": (0.8203, 0.6557, 0.822, 0.6962),
    "soc_pmi": (0.819, 0.5573, 0.7415, 0.6962),
}
_PLOTS = ("by_domain", "against_recall", "by_keyword", "implicit", "training")
_NOT_LIKE_FOR_LIKE = """\
These are not like for like:

- The thesis's test sets are not public. Ours are drawn from other text, and reviewed by other judges.
- It does not print its label mapping. Ours is `{mapping}`; `constant` shows what always answering "hate" scores.
- It tuned all of `klue/bert-base` and selected on dev. This run selected on {select_on}, and tuned {layers} layers of
  `{checkpoint}`.
- Accuracy on harmless sentences rises with the threshold alone. The first table holds recall fixed instead.
"""


class ThesisPage:
    def __init__(self, intervals: Sequence[Row], sets: Mapping[str, Row], restyled: Mapping[str, Row]) -> None:
        """`sets` has the counts of each domain's test set, and `restyled` each model's recall by style."""
        self._restyled = restyled
        self._rows = {(r["model"], r["set"], r["subset"], r["figure"]): r for r in intervals}
        self._models = list(dict.fromkeys(row["model"] for row in intervals))
        self._sets = sets
        names = list(dict.fromkeys(row["set"] for row in intervals))
        self._domains = [name for name in names if name in sets]
        self._labelled = [name for name in names if name not in sets]

    def markdown(self, run: Mapping[str, Any], recall: float, note: str) -> str:
        """`run` names this run's mapping, checkpoint, layers and select_on."""
        headline = (
            [(d, "fpr_at_recall") for d in self._domains] + [("dev", "f1")] + [(n, "auc") for n in self._labelled]
        )
        unreviewed = any(counts["unreviewed"] for counts in self._sets.values())
        parts = [
            "# The thesis's experiment\n",
            f"**{note}**\n" if note else "",
            f"`fpr_at_recall` is the share of harmless keyword sentences flagged at the threshold that catches "
            f"{recall:.0%} of dev's hate; lower is better. Brackets are 95% bootstrap intervals.\n",
            "† rests on sentences that nobody has reviewed.\n" if unreviewed else "",
            self._table(headline, self._models, "value", "low", "high"),
            "## Change from the baseline\n\nPaired on the same resamples. Seed-to-seed noise is not included.\n",
            self._table(headline, [m for m in self._models if m != "baseline"], "change", "change_low", "change_high"),
            "## Beside the thesis\n\nOurs / the thesis's, at a threshold of 0.5. The release uses its own.\n",
            self._beside_thesis(),
            _NOT_LIKE_FOR_LIKE.format_map(run),
            "## `fpr_at_recall` by kind of sentence\n",
            self._subsets(),
            "## Recall on restyled hate\n\nDev's hateful comments, reworded, at the first table's threshold.\n",
            self._by_style(),
            "## The test sets\n",
            self._set_counts(),
            "## Plots\n",
            *(f"![{name}](plots/{name}.png)\n" for name in _PLOTS),
        ]
        return "\n".join(filter(None, parts))

    def _table(self, columns: Sequence[tuple[str, str]], models: Sequence[str], *fields: str) -> str:
        def cell(model: str, name: str, figure: str) -> str | None:
            row = self._rows[model, name, "all", figure]
            return "{:.3f} [{:.2f}, {:.2f}]".format(*(float(row[f]) for f in fields)) if row[fields[0]] else None

        header = ["model", *(f"{self._marked(name)} {figure}" for name, figure in columns)]
        return table(header, ([model, *(cell(model, *column) for column in columns)] for model in models))

    def _beside_thesis(self) -> str:
        def cell(model: str, place: int) -> str:
            name, figure = _THESIS_COLUMNS[place]
            ours = self._rows.get((model, name, "all", figure))
            theirs = str(_THESIS[model][place]) if model in _THESIS else "–"
            return f"{float(ours['value']):.3f} / {theirs}" if ours else f"– / {theirs}"

        header = ["model", *(f"{self._marked(name)} {figure}" for name, figure in _THESIS_COLUMNS)]
        return table(
            header, ([model, *(cell(model, i) for i in range(len(_THESIS_COLUMNS)))] for model in self._models)
        )

    def _subsets(self) -> str:
        counts = {key[1:3]: row["rows"] for key, row in self._rows.items() if key[2] != "all"}
        rows = (
            [
                self._marked(name),
                kind,
                count,
                *(float(self._rows[m, name, kind, "fpr_at_recall"]["value"]) for m in self._models),
            ]
            for (name, kind), count in counts.items()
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
