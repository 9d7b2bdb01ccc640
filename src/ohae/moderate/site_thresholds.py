"""Thresholds for one site, set from its own texts, and what they flag there. It needs only NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ohae.errors import OhaeError
from ohae.metrics.intervals import Rate, rate_of
from ohae.metrics.thresholds import CONFIDENCE, joint_thresholds, rows_needed, threshold_for
from ohae.models.detector import Detector
from ohae.models.levels import scores_of
from ohae.models.protocol import Floats
from ohae.moderate.lists import listed_table
from ohae.moderate.prediction import in_batches
from ohae.progress import counting_rows


@dataclass(frozen=True)
class Level:
    """A threshold and what it does on the texts that set it.

    `fpr`, `recall` and `precision` each have a `value`, its 95% interval from `low` to `high`, and the `count` of
    `rows` behind it. The last two are None without hateful texts, and `precision` is also None if nothing is flagged.
    """

    threshold: float
    max_fpr: float
    fpr: Rate
    recall: Rate | None
    precision: Rate | None
    doubt: str | None
    """Why `max_fpr` cannot be promised on other texts, or None if it can."""


@dataclass(frozen=True)
class Calibration:
    """What `ohae.calibrate` returns.

    Attributes:
        output: The output that was calibrated, such as "hate".
        thresholds: Every output's threshold, by name.
        flag: The level at which a text is flagged. It has `threshold`, `max_fpr`, `fpr`, `recall`, `precision` and
            `doubt`.
        review: The lower level at which a person should look, if one was asked for.
        any_flag_fpr: The share of the harmless texts that any output flags, if the outputs share the budget.

    Example:
        >>> import ohae
        >>> texts = ["좋아요" + "!" * count for count in range(20)]
        >>> found = ohae.calibrate({"text": texts}, lambda texts: [text.count("!") / 100 for text in texts])
        >>> round(found.threshold, 2), found.promised
        (0.19, False)
        >>> found.flag.doubt
        '20 harmless texts are too few to promise 2% on other texts: that takes 149.'
    """

    output: str
    thresholds: dict[str, float]
    flag: Level
    review: Level | None = None
    any_flag_fpr: Rate | None = None

    @property
    def threshold(self) -> float:
        """The lowest score of `output` that is flagged."""
        return self.flag.threshold

    @property
    def promised(self) -> bool:
        """Whether every rate holds on other texts from the same source, with 95% confidence."""
        return not any(level.doubt for level in self._levels.values())

    def summary(self) -> str:
        """The thresholds and their figures, as `ohae calibrate` prints them."""
        lines = []
        for name, level in self._levels.items():
            lines.append(f"{name} at a {self.output} score of {level.threshold:.4g} or more.")
            figures = {"False positive rate": level.fpr, "Recall": level.recall, "Precision": level.precision}
            if level is self.flag:
                figures["False positive rate of all outputs together"] = self.any_flag_fpr
            lines += [f"  {title}: {_described(rate)}" for title, rate in figures.items() if rate]
            promise = (
                f"With {CONFIDENCE:.0%} confidence, this flags at most {_percent(level.max_fpr)} of harmless texts"
            )
            lines.append(f"  {level.doubt or promise + ' like these.'}")
        if self.flag.recall is None:
            lines.append("No text is labelled hateful, so recall and precision are unknown.")
        return "\n".join(lines)

    @property
    def _levels(self) -> dict[str, Level]:
        return {"Hide": self.flag, "Review": self.review} if self.review else {"Flag": self.flag}


def check_rates(max_fpr: float, review_fpr: float | None) -> None:
    for rate in (max_fpr, *([] if review_fpr is None else [review_fpr])):
        if not isinstance(rate, int | float) or not 1e-9 <= rate < 1:
            raise OhaeError(f"a false positive rate must be between 0 and 1, such as 0.02 for 2%, not {rate!r}")
    if review_fpr is not None and review_fpr <= max_fpr:
        raise OhaeError(f"the rate for review, {review_fpr:g}, must be higher than the rate for hiding, {max_fpr:g}")


def set_thresholds(
    detector: Detector,
    harmless: Sequence[str],
    hateful: Sequence[str],
    max_fpr: float,
    review_fpr: float | None = None,
    all_outputs: bool = True,
) -> Calibration:
    """Only the harmless texts set a threshold, so recall is measured on texts that had no say in it.

    Without `all_outputs`, the chosen output has the whole budget, and the others keep their thresholds.
    """
    check_rates(max_fpr, review_fpr)
    if not harmless:
        raise OhaeError("a threshold is set from harmless texts, and there are none")
    outputs, thresholds = list(detector.thresholds), detector.thresholds
    chosen = outputs.index(detector.output)
    table = _margin_table(detector, [*harmless, *hateful])
    margins = table[:, : len(harmless)]
    harmless_scores, hateful_scores = np.split(scores_of(table[chosen]), [len(harmless)])

    def level(threshold: float, rate: float, cuts: int, flagged: Rate | None = None) -> Level:
        fpr, recall = _rate(harmless_scores >= threshold), _rate(hateful_scores >= threshold)
        assert fpr
        precision = _rate(np.repeat([True, False], [recall["count"], fpr["count"]])) if recall else None
        return Level(threshold, rate, fpr, recall, precision, _doubt(flagged or fpr, rate, cuts, threshold))

    any_flag = None
    if others := [output for output in outputs if all_outputs and output != detector.output]:
        saved = np.array([thresholds[output] for output in others])
        threshold, raised = joint_thresholds(margins[chosen], np.delete(margins, chosen, axis=0), saved, max_fpr)
        thresholds |= dict(zip(others, raised.tolist(), strict=True)) | {detector.output: threshold}
        any_flag = _rate(np.logical_or.reduce(np.array(list(thresholds.values())) <= scores_of(margins).T, axis=1))
    else:
        thresholds[detector.output] = threshold = threshold_for(margins[chosen], max_fpr)
    flag = level(threshold, max_fpr, 2 if others else 1, any_flag)
    review = level(min(threshold_for(margins[chosen], review_fpr), threshold), review_fpr, 1) if review_fpr else None
    return Calibration(detector.output, thresholds, flag, review, any_flag)


def _margin_table(detector: Detector, texts: Sequence[str]) -> Floats:
    return np.concatenate([listed_table(detector, batch) for batch in counting_rows(in_batches(texts, len))]).T


def _doubt(flagged: Rate, max_fpr: float, cuts: int, threshold: float) -> str | None:
    rows = flagged["rows"]
    if rows < (needed := rows_needed(max_fpr, cuts)):
        return (
            f"{rows:,} harmless texts are too few to promise {_percent(max_fpr)} on other texts: that takes {needed:,}."
        )
    if threshold == 1 and flagged["count"]:
        return f"No threshold can promise {_percent(max_fpr)}, since {flagged['count']:,} harmless texts score 1."
    return None


def _rate(flags: NDArray[np.bool_]) -> Rate | None:
    return rate_of(flags) if len(flags) else None


def _described(rate: Rate) -> str:
    interval = f"95% interval {rate['low']:.1%} to {rate['high']:.1%}"
    return f"{rate['value']:.1%} ({rate['count']:,} of {rate['rows']:,}; {interval})"


def _percent(rate: float) -> str:
    return f"{100 * rate:g}%"
