"""Thresholds for one site, set from its own texts, and what they flag there. It needs only NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ohae.errors import OhaeError
from ohae.metrics.intervals import Rate, rate_of
from ohae.metrics.thresholds import CONFIDENCE, joint_thresholds, rows_needed
from ohae.models.detector import Detector
from ohae.models.levels import KEEP, NEVER, OutputSettings, SiteRates, scores_of
from ohae.models.protocol import Floats
from ohae.moderate.lists import listed_table
from ohae.moderate.prediction import in_batches
from ohae.moderate.reference import ReferenceCheck, lowest_thresholds
from ohae.outputs import HATE, ancestors, may_hide, parents_among
from ohae.progress import counting_rows
from ohae.tables.labelled import LabelledText
from ohae.tables.verdicts import UNCERTAIN

USUAL_RATE = 0.02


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
        before: Every output's levels as they were.
        settings: The new levels of the outputs that the labels speak of.
        reference: What a saved model does to the built-in reference texts, before and after.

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
    before: Mapping[str, OutputSettings] = field(default_factory=dict, repr=False)
    settings: Mapping[str, OutputSettings] = field(default_factory=dict, repr=False)
    reference: ReferenceCheck | None = field(default=None, repr=False)

    @property
    def threshold(self) -> float:
        """The lowest score of `output` that is flagged."""
        return self.flag.threshold

    @property
    def promised(self) -> bool:
        """Whether every rate holds on other texts from the same source, with 95% confidence."""
        return not any(level.doubt for level in self._levels.values())

    @property
    def changes(self) -> dict[str, str]:
        """How each output's levels change, in words. One that stays as it was is left out."""
        return {name: change for name, each in self.settings.items() if (change := _change(self.before[name], each))}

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
            lines.append(f"No text is labelled `{self.output}`, so recall and precision are unknown.")
        changes = [f"  {name}: {change}" for name, change in self.changes.items()]
        lines += ["These thresholds change, and no other:", *changes] if changes else ["No threshold changes."]
        return "\n".join(lines + (["", self.reference.summary()] if self.reference else []))

    @property
    def _levels(self) -> dict[str, Level]:
        return {"Hide": self.flag, "Review": self.review} if self.review else {"Flag": self.flag}


def site_rates(detector: Detector, max_fpr: float | None, review_fpr: float | None) -> tuple[float, float | None]:
    """A rate that is not given is the one that the model was last calibrated for."""
    for rate in (max_fpr, review_fpr):
        if rate is not None and not (isinstance(rate, int | float) and 1e-9 <= rate < 1):
            raise OhaeError(f"a false positive rate must be between 0 and 1, such as 0.02 for 2%, not {rate!r}")
    last = detector.settings[detector.output].site
    max_fpr = max_fpr or (last.max_fpr if last else USUAL_RATE)
    if review_fpr is not None and review_fpr <= max_fpr:
        raise OhaeError(f"the rate for review, {review_fpr:g}, must be higher than the rate for hiding, {max_fpr:g}")
    return max_fpr, review_fpr or (last.review_fpr if last else None)


def rows_for_a_rate(rows: Sequence[LabelledText], chosen: str, task: str | None) -> list[LabelledText]:
    """A rate holds only for texts drawn as these were, so rows that were picked for their scores are left out.

    An output that the user named as the `task` has the whole budget, so the labels then speak of it alone.
    """
    fair = [row for row in rows if row.chosen_as != UNCERTAIN]
    if task or chosen != HATE:
        return [replace(row, labels={chosen: row.labels[chosen]}) for row in fair if chosen in row.labels]
    return fair


def set_thresholds(
    detector: Detector,
    rows: Sequence[LabelledText],
    max_fpr: float,
    review_fpr: float | None = None,
    usual: Mapping[str, OutputSettings] | None = None,
) -> Calibration:
    """Only the harmless texts set a threshold, so recall is measured on texts that had no say in it.

    `usual` has the model's own levels, where the detector has a policy's.
    """
    chosen, before = detector.output, detector.settings
    # A blocked text is flagged whatever the thresholds, so it is no false alarm of theirs.
    rows = [row for row in rows if not any(match.flag for match in detector.lists.find(row.text))]
    leading, others = _spoken_of(detector, [row.labels for row in rows if row.labels.get(chosen) is False])
    moving = [*leading, *others]
    is_harmless = np.array([all(row.labels.get(name) is False for name in moving) for row in rows], np.bool_)
    if not is_harmless.any():
        raise OhaeError("a threshold is set from harmless texts, and there are none")
    batches = counting_rows(in_batches([row.text for row in rows], len))
    margins = np.concatenate([listed_table(detector, batch) for batch in batches])
    margins = margins[:, [detector.outputs.index(name) for name in moving]]
    scores, starts = scores_of(margins), np.array([_usual_threshold((usual or before)[name]) for name in moving])
    # A policy that is stricter than the model stays so, as far as the budget allows.
    starts[len(leading) :] = np.minimum(starts[len(leading) :], [before[name].threshold for name in others])
    holds = np.array([[row.labels.get(name, False) for name in moving] for row in rows])

    def level(rate: float, lowest: ArrayLike, highest: ArrayLike) -> tuple[Level, Floats, Rate]:
        found, cuts = joint_thresholds(margins[is_harmless], starts, len(leading), rate)
        thresholds = np.clip(found, lowest, highest)
        flags = scores >= thresholds
        fpr, any_flag = rate_of(flags[is_harmless, 0]), rate_of(flags[is_harmless].sum(axis=1) > 0)
        recall = _rate(flags[holds[:, 0], 0])
        precision = _rate(holds[flags[:, 0] & (is_harmless | holds[:, 0]), 0]) if recall else None
        doubt = _doubt(any_flag, rate, cuts, thresholds.max())
        return Level(float(thresholds[0]), rate, fpr, recall, precision, doubt), thresholds, any_flag

    # Very bland rows would spend the budget only at thresholds that flag much of any other text.
    floors = np.zeros(len(moving))
    if detector.folder:
        floors[: len(leading)] = lowest_thresholds(detector, dict(zip(leading, starts, strict=False)))
    flag, strict, any_flag = level(max_fpr, floors, 1)
    review, loose, _ = level(review_fpr, 0, strict) if review_fpr and review_fpr > max_fpr else (None, strict, None)
    settings = {}
    for name, its_usual, at, review_at in zip(moving, starts.tolist(), strict.tolist(), loose.tolist(), strict=True):
        own = before[name]
        if own.review_threshold == own.threshold:
            own = own.model_copy(update={"review_threshold": None})
        changes: dict[str, object] = {
            "site": SiteRates(usual_threshold=its_usual, max_fpr=max_fpr, review_fpr=review_fpr)
        }
        if review_fpr:
            changes["review_threshold"] = review_at if review_at < at else None
            changes |= {"hide_threshold": at} if name in leading and may_hide(name) else {}
        settings[name] = own.at(at).model_copy(update=changes)
    thresholds = detector.thresholds | {name: each.threshold for name, each in settings.items()}
    return Calibration(chosen, thresholds, flag, review, any_flag if len(moving) > 1 else None, before, settings)


def _spoken_of(detector: Detector, denials: Sequence[Mapping[str, bool]]) -> tuple[list[str], list[str]]:
    """The outputs that most of these labels deny: first the chosen one and its ancestors, then the others.

    No other output with a parent need move, since it is never flagged alone. Nor need one that a policy lets be.
    """
    chosen, children = detector.output, parents_among(detector.outputs)
    actions = detector.surface.actions if detector.surface else {}
    free = [name for name in detector.outputs if name not in (chosen, *children) and actions.get(name) != KEEP]
    spoken = [name for name in free if 2 * sum(labels.get(name) is False for labels in denials) > len(denials)]
    leading = [chosen, *(name for name in spoken if name in ancestors(chosen))]
    return leading, [name for name in spoken if name not in leading]


def _usual_threshold(settings: OutputSettings) -> float:
    return settings.site.usual_threshold if settings.site else settings.threshold


def _change(before: OutputSettings, after: OutputSettings) -> str:
    def levels(each: OutputSettings) -> dict[str, str]:
        review, hide = each.review_threshold, each.hide_threshold
        at = {"flag": each.threshold, "review": each.threshold if review is None else review}
        at["hide"] = NEVER if hide is None else max(hide, each.threshold)
        return {level: "never" if value == NEVER else f"{value:.6g}" for level, value in at.items()}

    was, now = levels(before), levels(after)
    if (was["review"], now["review"]) == (was["flag"], now["flag"]):
        del now["review"]
    return ", ".join(f"{level} from {was[level]} to {value}" for level, value in now.items() if value != was[level])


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
