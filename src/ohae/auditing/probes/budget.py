"""The threshold for a false-alarm budget: chosen on one half of the rows, and measured on the other."""

import math
from collections.abc import Iterator, Sequence
from typing import TypedDict

from scipy.special import expit

from ohae.auditing.probe import SetProbe
from ohae.auditing.scoring import margin_at
from ohae.auditing.sets import Scored, ScoredModel
from ohae.auditing.wording import Wording, percent
from ohae.corpora.draws import draw
from ohae.metrics.intervals import Rate, rate_of

# With no false alarm in n rows, the Wilson interval ends at z² / (n + z²).
_Z_SQUARED = 3.8415
_FEWEST_HATEFUL = 30
"""With fewer, recall's interval can be wider than a third."""
_DIGITS = range(3, 13)


class BudgetFindings(TypedDict):
    max_fpr: float
    threshold: float
    """NaN if none keeps to the budget, or if the model does not separate the classes."""
    separates: bool
    chosen_on: int
    fpr: Rate
    sets: dict[str, Rate]
    """The held-out false positive rate in each set."""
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
        headline = [row for row in model.harmless if row.set in self.sets.headline_parts]
        choosing, held_out = _halves(headline, self.settings.seed)
        hateful_choosing, hateful_held_out = _halves(model.hateful, self.settings.seed)
        threshold = math.nan
        if choosing and model.separates:
            threshold = _lowest_threshold(choosing, hateful_choosing, self.max_fpr)
        boundary, found = margin_at(threshold), not math.isnan(threshold)
        by_set = {name: [row for row in model.harmless if row.set == name] for name in self.sets.suite.harmless_parts}
        needed = math.ceil(_Z_SQUARED * (1 - self.max_fpr) / self.max_fpr)
        return {
            "max_fpr": self.max_fpr,
            "threshold": threshold,
            "separates": model.separates,
            "chosen_on": len(choosing),
            "fpr": rate_of(margin >= boundary for margin in held_out if found),
            "sets": {
                name: rate_of(margin >= boundary for margin in _halves(rows, self.settings.seed)[1] if found)
                for name, rows in by_set.items()
            },
            "recall": rate_of(margin >= boundary for margin in hateful_held_out if found),
            "too_few_harmless": min(len(choosing), len(held_out)) < needed,
            "too_few_hateful": len(hateful_held_out) < _FEWEST_HATEFUL,
            "harmless_needed": 2 * needed,
            "hateful_needed": 2 * _FEWEST_HATEFUL,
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
            ) + _on_held_out_rows(found, say)
            if found["fpr"]["value"] > found["max_fpr"]:
                yield say(
                    f"On the held-out rows {model} is over that budget, so leave a margin.",
                    f"따로 남겨 둔 행에서는 {model} 모델이 이 한도를 넘으니 여유를 두세요.",
                )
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
                f"Too few rows to trust the held-out recall: it takes about {found['hateful_needed']} hateful ones.",
                f"재현율을 믿기에는 행이 적습니다. 혐오 댓글이 약 {found['hateful_needed']}개 필요합니다.",
            )


def _on_held_out_rows(found: BudgetFindings, say: Wording) -> str:
    templates = {
        say("catches {0} of {1:,} hateful comments ({2})", "혐오 댓글 {1:,}개의 {0}({2})"): found["recall"],
        say("flags {0} of {1:,} harmless texts ({2})", "무해한 글 {1:,}개의 {0}({2})"): found["fpr"],
    }
    measured = say(" and ", ", ").join(
        template.format(percent(rate["value"]), rate["rows"], say.between(rate))
        for template, rate in templates.items()
        if rate["rows"]
    )
    return measured and say(f" On held-out rows it then {measured}.", f" 남겨 둔 행에서는 {measured}를 탐지합니다.")


def _halves(rows: Sequence[Scored], seed: int) -> tuple[list[float], list[float]]:
    """By document, so that copies of a text stay on one side."""
    halves: tuple[list[float], list[float]] = [], []
    for row in rows:
        halves[draw("budget", seed, row.record.document) < 0.5].append(row.margin)
    return halves


def _lowest_threshold(harmless: Sequence[float], hateful: Sequence[float], max_fpr: float) -> float:
    """Just above the highest score that must pass, in as few digits as lose no other row. NaN if that score is 1."""
    # 0.29 × 100 is a hair below 29 in floating point.
    allowed = min(math.floor(max_fpr * len(harmless) + 1e-9), len(harmless) - 1)
    passing = sorted(harmless, reverse=True)[allowed]
    next_up = min((margin for margin in [*harmless, *hateful] if margin > passing), default=math.inf)
    for digits in _DIGITS:
        steps = math.floor(expit(passing) * 10**digits) + 1
        if steps <= 10**digits and margin_at(steps / 10**digits) <= passing:
            steps += 1
        threshold = steps / 10**digits
        if threshold <= 1 and margin_at(threshold) <= next_up:
            break
    return float(threshold) if threshold <= 1 else math.nan
