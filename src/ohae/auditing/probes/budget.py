"""The threshold for a false-alarm budget: the one that `ohae calibrate` would set from the same rows."""

import math
from collections.abc import Iterable, Iterator
from typing import TypedDict

from ohae.auditing.probe import SetProbe
from ohae.auditing.sets import Scored, ScoredModel, margin_at
from ohae.auditing.wording import Wording, percent
from ohae.metrics.intervals import Rate, rate_of
from ohae.metrics.thresholds import rows_needed
from ohae.moderate.site_thresholds import set_thresholds
from ohae.tables.labelled import LabelledText

_FEWEST_HATEFUL = 30
"""With fewer, recall's interval can be wider than a third."""


class BudgetFindings(TypedDict):
    max_fpr: float
    threshold: float
    """NaN if none keeps to the budget, or if the model does not separate the classes."""
    separates: bool
    chosen_on: int
    fpr: Rate
    sets: dict[str, Rate]
    """The false positive rate in each set."""
    recall: Rate
    too_few_harmless: bool
    too_few_hateful: bool
    harmless_needed: int
    hateful_needed: int


class Budget(SetProbe[BudgetFindings | None]):
    """Finds nothing unless a budget was asked for."""

    key = "budget"
    names_the_model = True

    def measure(self, model: ScoredModel) -> BudgetFindings | None:
        if self.max_fpr is None:
            return None
        harmless = [row for row in model.harmless if row.set in self.sets.headline_parts]
        threshold, needed = math.nan, rows_needed(self.max_fpr)
        # A user's rows come with their verdicts, as `ohae calibrate` would take them.
        denied = {model.detector.output: False}
        rows = [
            each for row in harmless for each in row.record.tag("for_a_rate", [LabelledText(row.record.text, denied)])
        ]
        if rows and model.separates:
            threshold = set_thresholds(model.detector, rows, self.max_fpr).threshold
            if threshold == 1 and max(row.margin for row in harmless) >= margin_at(1):
                threshold = math.nan

        def flagged(rows: Iterable[Scored]) -> Rate:
            return rate_of(row.margin >= margin_at(threshold) for row in rows if not math.isnan(threshold))

        names = self.sets.suite.harmless_parts
        return {
            "max_fpr": self.max_fpr,
            "threshold": threshold,
            "separates": model.separates,
            "chosen_on": len(harmless),
            "fpr": flagged(harmless),
            "sets": {name: flagged(row for row in model.harmless if row.set == name) for name in names},
            "recall": flagged(model.hateful),
            "too_few_harmless": len(harmless) < needed,
            "too_few_hateful": len(model.hateful) < _FEWEST_HATEFUL,
            "harmless_needed": needed,
            "hateful_needed": _FEWEST_HATEFUL,
        }

    @staticmethod
    def summary(found: BudgetFindings | None, model: str, say: Wording) -> Iterator[str]:
        if found is None:
            return
        limit = f"{100 * found['max_fpr']:g}%"
        if not math.isnan(found["threshold"]):
            yield say(
                f"For a budget of {limit} false alarms, give {model} the threshold {found['threshold']:.12g}.",
                f"오탐을 {limit} 이하로 유지하려면 {model} 모델에 임계값 {found['threshold']:.12g}을(를) 쓰세요.",
            ) + _on_these_rows(found, say)
        elif not found["separates"]:
            yield say(
                f"No threshold keeps {model} to {limit} false alarms while catching more hate than chance would.",
                f"{model} 모델에는 오탐을 {limit} 이하로 유지하면서 우연보다 혐오를 더 잡는 임계값이 없습니다.",
            )
        elif found["chosen_on"]:
            yield say(
                f"No threshold keeps {model} to {limit} false alarms: it scores too many harmless texts 1.",
                f"{model} 모델은 점수가 1인 무해한 글이 너무 많아, 오탐을 {limit} 이하로 유지하는 임계값이 없습니다.",
            )
        if found["too_few_harmless"]:
            yield say(
                f"Too few rows to trust a budget of {limit}: "
                f"it takes about {found['harmless_needed']:,} harmless ones.",
                f"{limit} 한도를 믿기에는 행이 적습니다. 무해한 글이 약 {found['harmless_needed']:,}개 필요합니다.",
            )
        if found["too_few_hateful"]:
            yield say(
                f"Too few rows to trust the recall: it takes about {found['hateful_needed']} hateful ones.",
                f"재현율을 믿기에는 행이 적습니다. 혐오 댓글이 약 {found['hateful_needed']}개 필요합니다.",
            )


def _on_these_rows(found: BudgetFindings, say: Wording) -> str:
    templates = {
        say("catches {0} of {1:,} hateful comments ({2})", "혐오 댓글 {1:,}개의 {0}({2})"): found["recall"],
        say("flags {0} of {1:,} harmless texts ({2})", "무해한 글 {1:,}개의 {0}({2})"): found["fpr"],
    }
    measured = say(" and ", ", ").join(
        template.format(percent(rate["value"]), rate["rows"], say.between(rate))
        for template, rate in templates.items()
        if rate["rows"]
    )
    return measured and say(f" It then {measured}.", f" 그러면 {measured}를 탐지합니다.")
