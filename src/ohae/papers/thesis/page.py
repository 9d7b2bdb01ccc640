"""The variants' results as Markdown, beside the thesis's."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ohae.evaluation.suite import BEHAVIOURS, CONTRAST, KMHAS, UNSEEN_KEYWORDS
from ohae.papers.thesis.interval_table import Figure, IntervalTable
from ohae.tables.printed import Row, table

_THESIS_DOMAINS = ("petition", "news", "conversation")
THESIS_FIGURES = (Figure("dev", "f1"), *(Figure(domain, "accuracy") for domain in _THESIS_DOMAINS))
THESIS = {
    "baseline": (0.795, 0.5737, 0.9068, 0.5981),
    "aug_ugt": (0.7895, 0.6516, 0.8432, 0.7383),
    "aug_formal": (0.800, 0.6762, 0.9449, 0.6682),
    "soc_id": (0.8203, 0.6557, 0.822, 0.6962),
    "soc_pmi": (0.819, 0.5573, 0.7415, 0.6962),
}
"""Oh (2022), Table 9."""
_DESCRIBED = {"mean_length": ".1f", "unigrams": "d", "bigrams": "d", "negative": ".3f"}
_THESIS_SETS: dict[str, tuple[object, ...]] = {
    "train": (38.71, 1788, 1805, "–"),
    "petition": (67.63, 2882, 3338, 0.585),
    "news": (78.76, 3425, 4147, 0.487),
    "conversation": (22.29, 574, 665, 0.63),
}
_THESIS_LEAST = 4
"""Its sets have four to six sentences for each keyword."""

_OF_EVERY_MODEL = [Figure(KMHAS, "worst_group_recall"), Figure(CONTRAST, "accuracy"), Figure(BEHAVIOURS, "mean")]
_NOT_LIKE_FOR_LIKE = """\
These are not like for like:

- The thesis's test sets are not public. Ours are drawn from other text, and reviewed by other means.
- It does not print its label mapping. Ours is `{mapping}`; `constant` shows what always answering "hate" scores.
- It tuned all of `klue/bert-base` and selected on dev. This run selected on {select_on}, and tuned {layers} layers of
  `{checkpoint}`.
- Accuracy on harmless sentences rises with the threshold alone. `fpr_at_recall` holds recall fixed instead.
"""


@dataclass(frozen=True)
class ThesisPage:
    """The sections of the results page that list every model, and that describe the test sets."""

    figures: IntervalTable
    sets: Mapping[str, Row]
    """The counts of each test set."""
    descriptions: Mapping[str, Row]
    restyled: Mapping[str, Row]
    """Each model's recall by style."""
    keywords: Sequence[Row]
    identity_terms: Sequence[str]

    def markdown(self, run: Mapping[str, Any]) -> str:
        """`run` names this run's mapping, checkpoint, layers and select_on."""
        figures, unreviewed = self.figures, any(counts["unreviewed"] for counts in self.sets.values())
        parts = [
            "## Every model\n",
            figures.caption + " † rests on sentences that nobody has reviewed." * unreviewed + "\n",
            self._table(figures.models, figures.cell),
            "## Change from the baseline\n\nPaired on the same resamples.\n",
            self._table([model for model in figures.models if model != "baseline"], figures.change),
            "## Beside the thesis\n\nOurs / the thesis's Table 9, at each model's own threshold: 0.5 for a variant.\n",
            self._beside_thesis(),
            *self._order_of_domains(),
            _NOT_LIKE_FOR_LIKE.format_map(run),
            "## `fpr_at_recall` by kind of sentence\n",
            self._subsets(),
            "## Recall on restyled hate\n\nDev's hateful comments, reworded, at the threshold of `fpr_at_recall`.\n",
            self._by_style(),
            "## The test sets\n",
            self._set_counts(),
            "Ours / the thesis's. N-grams are counted on a draw of each set, and `negative` is a share of its texts.\n",
            self._described(),
            "### Identity terms\n",
            f"How many of the {len(self.identity_terms)} terms have at least {_THESIS_LEAST} sentences, as in the "
            "thesis. Substituted sentences count only in the figures named `_substituted`.\n",
            table(["set", "natural sentences", "with substituted ones", "still short"], self._coverage()),
        ]
        return "\n".join(parts)

    def _table(self, models: Sequence[str], cell: Callable[[str, Figure], str | None]) -> str:
        rows = [Figure(name, f) for f in ("fpr_at_recall", "auc") for name in self.figures.sets_with(f)]
        rows += [figure for figure in (Figure("dev", "f1"), *_OF_EVERY_MODEL) if figure in self.figures.figures]
        return table(["figure", *models], ([self._title(row), *(cell(m, row) for m in models)] for row in rows))

    def _beside_thesis(self) -> str:
        def cells(model: str) -> Iterator[str]:
            for figure, theirs in zip(THESIS_FIGURES, THESIS.get(model, "––––"), strict=True):
                yield f"{self.figures.brief(model, figure) or '–'} / {theirs}"

        return table(["model", *map(self._title, THESIS_FIGURES)], ([m, *cells(m)] for m in self.figures.models))

    def _order_of_domains(self) -> Iterator[str]:
        ours = {f.set: value for f in THESIS_FIGURES[1:] if (value := self.figures.value("baseline", f)) is not None}
        theirs = dict(zip(_THESIS_DOMAINS, THESIS["baseline"][1:], strict=True))
        if len(ours) > 1:
            first, second = (", ".join(sorted(each, key=lambda name: -each[name])) for each in (theirs, ours))
            yield f"From the baseline's easiest domain to its hardest, the thesis has {first}, and we have {second}.\n"

    def _subsets(self) -> str:
        figures, models = self.figures, self.figures.models
        rows = (
            [self._marked(figure.set), figure.subset, count, *(figures.brief(model, figure) for model in models)]
            for figure, count in figures.figures.items()
            if figure.name == "fpr_at_recall" and figure.subset != "all"
        )
        return table(["domain", "kind", "sentences", *models], rows)

    def _by_style(self) -> str:
        styles = list(next(iter(self.restyled.values())))
        return table(["model", *styles], ([model, *map(row.get, styles)] for model, row in self.restyled.items()))

    def _set_counts(self) -> str:
        header = ["set", "sentences", "substituted", "unreviewed", "rejected as hateful", "as broken", "uncovered"]
        rows = (
            [name, c["sentences"], c["substituted"], c["unreviewed"], *c["rejected"].values(), c["uncovered"]]
            for name, c in self.sets.items()
        )
        return table(header, rows)

    def _described(self) -> str:
        def cells(name: str, ours: Row) -> Iterator[str]:
            for (key, form), theirs in zip(_DESCRIBED.items(), _THESIS_SETS.get(name, "––––"), strict=True):
                yield f"{format(ours[key], form) if key in ours else '–'} / {theirs}"

        return table(["set", *_DESCRIBED], ([name, *cells(name, ours)] for name, ours in self.descriptions.items()))

    def _coverage(self) -> Iterator[list[object]]:
        held = Counter({(row["domain"], row["keyword"]): int(row["rows"]) for row in self.keywords})
        names = [name for name in self.sets if name != UNSEEN_KEYWORDS]
        for label, group in {**{name: [name] for name in names}, "all together": names}.items():
            natural = {term: sum(held[name, term] for name in group) for term in self.identity_terms}
            both = {term: n + sum(held[f"{name}_substituted", term] for name in group) for term, n in natural.items()}
            enough = (sum(count >= _THESIS_LEAST for count in counts.values()) for counts in (natural, both))
            yield [label, *enough, ", ".join(f"{term} ({n})" for term, n in both.items() if n < _THESIS_LEAST)]

    def _title(self, figure: Figure) -> str:
        return f"{self._marked(figure.set)} {figure.name}"

    def _marked(self, name: str) -> str:
        return f"{name}†" if self.sets.get(name.removesuffix("_substituted"), {}).get("unreviewed") else name
