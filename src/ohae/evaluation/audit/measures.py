"""The suite's figures at any threshold, arranged for one model's audit."""

from collections import defaultdict
from typing import Any

import numpy as np

from ohae.evaluation.audit.material import Material
from ohae.evaluation.audit.rates import rate, rate_of
from ohae.evaluation.binary import interval
from ohae.evaluation.false_positives import figures, keyword_rows, over_seeds, recall_curve
from ohae.evaluation.subgroups import subgroup_aucs, subgroup_rows
from ohae.evaluation.suite import Margins, Suite
from ohae.models.protocol import Floats


class Measures:
    def __init__(self, material: Material, margins: Margins, cut: float) -> None:
        """A text is flagged from the margin `cut` up."""
        self._material, self._suite = material, material.suite
        self._margins = {name: values - cut for name, values in margins.items()}
        self._figures = figures(self._suite, self._margins)

    def as_dict(self, first: "Measures") -> dict[str, Any]:
        """Changes are from the `first` model of the audit, on the same resamples."""
        suite, margins, reference = self._suite, self._margins, self._suite.reference
        curve = list(recall_curve(suite, [margins]))
        return {
            **self._false_positives(suite.domains, first),
            "recall": rate_of(margins[reference][suite.samples[reference].is_hate] >= 0),
            **{figure: interval(self._figures[reference, figure]) for figure in ("precision", "f1", "auc")},
            "sets": {
                name: {
                    **self._false_positives([name], first),
                    "fped": interval(self._figures[name, "fped"]),
                    "curve": [{"recall": p["recall"], "fpr": p["fpr"]} for p in curve if p["domain"] == name],
                }
                for name in suite.domains
            },
            "keywords": _by_keyword(suite, margins),
            "subgroups": _by_group(self._material.subgroup_suite, margins),
        }

    def _false_positives(self, sets: list[str], first: "Measures") -> dict[str, Any]:
        at_recall = self._at_recall(sets)
        return {
            "fpr": rate_of(np.concatenate([self._margins[name] for name in sets]) >= 0),
            "fpr_at_recall": interval(at_recall),
            "fpr_at_recall_change": None if first is self else interval(at_recall - first._at_recall(sets)),
        }

    def _at_recall(self, sets: list[str]) -> Floats:
        rates = [self._figures[name, "fpr_at_recall"] for name in sets]
        pooled: Floats = np.average(rates, axis=0, weights=[len(self._margins[name]) for name in sets])
        return pooled


def _by_keyword(suite: Suite, margins: Margins) -> dict[str, Any]:
    """Worst first, by the interval's lower end, so that one flagged sentence of one does not lead."""
    by_keyword = defaultdict(list)
    for row in keyword_rows(suite, [margins]):
        by_keyword[row["keyword"]].append(row)
    found = {
        keyword: {**_pooled(rows), "sets": {row["domain"]: _pooled([row]) for row in rows}}
        for keyword, rows in by_keyword.items()
    }
    return dict(sorted(found.items(), key=lambda item: -item[1]["fpr"]["low"]))


def _pooled(rows: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        figure: rate(sum(round(row[figure] * row["rows"]) for row in rows), sum(row["rows"] for row in rows))
        for figure in ("fpr", "fpr_at_recall")
    }


def _by_group(suite: Suite, margins: Margins) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for row in subgroup_rows(over_seeds(subgroup_aucs, suite, [margins])):
        group, figure = row.pop("group"), row.pop("figure")
        found.setdefault(group, {})[figure] = row
    return found
