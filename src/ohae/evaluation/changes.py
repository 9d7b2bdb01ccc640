"""Whether the headline figures of two runs really differ, from their scores row by row and without any text."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Literal, Self

import numpy as np

from ohae.corpora.records import Record
from ohae.evaluation.suite import Margins, Suite
from ohae.files import write_text
from ohae.metrics.intervals import BootstrapSettings
from ohae.metrics.rates import auc, bootstrap_weights, f1, interval, share, threshold_at_recall
from ohae.models.protocol import Floats
from ohae.outputs import HATE
from ohae.papers.ensembles.f1 import Labels
from ohae.settings import Settings

Row = tuple[str, int]
"""A text's id and its class."""
BETTER, WORSE, NOISE = "better", "worse", "within noise"
_BOOTSTRAP = BootstrapSettings(resamples=2000, seed=0)


class RunScores(Settings):
    """The rows of each reported set, and what each model made of them."""

    format_version: Literal[1] = 1
    sets: dict[str, list[Row]]
    """`dev` is first."""
    outputs: dict[str, dict[str, list[list[float]]]]
    """By model, set and seed: margins, or for an ensemble's task the predicted classes."""
    domains: list[str] = []  # noqa: RUF012
    recall: float | None = None
    """None for an ensemble's task."""

    @classmethod
    def of_suite(cls, suite: Suite, models: Mapping[str, Sequence[Margins]]) -> Self:
        """From each model's `hate` margins by seed."""
        labelled = [name for name in suite.labelled if HATE in suite.sets[name].labels]
        parts = {name: (name, suite.sets[name].labels[HATE][0]) for name in labelled} | suite.harmless_parts
        sets = {
            part: list(compress(_rows(suite.sets[name].records, suite.sets[name].is_hate.astype(int)), rows))
            for part, (name, rows) in parts.items()
        }
        outputs = {
            model: {part: [seed[name][rows].tolist() for seed in seeds] for part, (name, rows) in parts.items()}
            for model, seeds in models.items()
        }
        return cls(sets=sets, outputs=outputs, domains=list(suite.harmless_parts), recall=suite.settings.recall)

    @classmethod
    def of_task(cls, dev: Sequence[Record], labels: Labels, predicted: Mapping[str, Labels]) -> Self:
        """From each ensemble method's predicted classes on dev."""
        outputs = {method: {"dev": [classes.tolist()]} for method, classes in predicted.items()}
        return cls(sets={"dev": _rows(dev, labels)}, outputs=outputs)

    def labels(self, name: str) -> Labels:
        """The classes of one set's rows."""
        return np.array([label for _, label in self.sets[name]])

    def save(self, path: Path) -> None:
        """Write it as JSON."""
        write_text(path, self.model_dump_json())

    def shared_with(self, other: "RunScores") -> "RunScores":
        """Only the rows that both have, in an order that does not depend on which is asked."""
        places = {name: _shared(rows, other.sets.get(name, [])) for name, rows in self.sets.items()}
        places = {name: kept for name, kept in places.items() if kept}
        sets = {name: [self.sets[name][place] for place in kept] for name, kept in places.items()}
        outputs = {
            model: {name: [[seed[place] for place in kept] for seed in by_set[name]] for name, kept in places.items()}
            for model, by_set in self.outputs.items()
        }
        return self.model_copy(update={"sets": sets, "outputs": outputs})


def _rows(records: Sequence[Record], labels: Labels) -> list[Row]:
    return list(zip((record.id for record in records), labels.tolist(), strict=True))


def _shared(rows: Sequence[Row], others: Sequence[Row]) -> list[int]:
    unmatched, places = Counter(others), []
    for place in sorted(range(len(rows)), key=rows.__getitem__):
        if unmatched[rows[place]]:
            unmatched[rows[place]] -= 1
            places.append(place)
    return places


@dataclass(frozen=True)
class Change:
    """One figure of one model, in two runs."""

    model: str
    figure: str
    before: float
    after: float
    interval: tuple[float, float] | None = None
    """Of after minus before. None where only the figures are known."""
    one_seed: bool = False

    @property
    def verdict(self) -> str | None:
        """None without an interval."""
        if self.interval is None:
            return None
        low, high = self.interval
        if not (low > 0 or high < 0):
            return NOISE
        return BETTER if (high < 0) == self.figure.endswith("fpr_at_recall") else WORSE


def paired_changes(before: RunScores, after: RunScores) -> Iterator[Change]:
    """Both must hold the same rows, in the same order."""
    rng = np.random.default_rng(_BOOTSTRAP.seed)
    weights = {name: bootstrap_weights(after.labels(name), _bootstrap(after, name), rng) for name in after.sets}
    for model in (model for model in after.outputs if model in before.outputs):
        old, new = (_figures(run, model, weights) for run in (before, after))
        for figure in (figure for figure in new if figure in old):
            change = new[figure].mean(axis=0) - old[figure].mean(axis=0)
            noise = _seed_noise(old[figure][:, 0], rng) + _seed_noise(new[figure][:, 0], rng)
            change[1:] += noise[: len(change) - 1]
            ends = interval(change)
            values = float(old[figure][:, 0].mean()), float(new[figure][:, 0].mean())
            one_seed = min(len(old[figure]), len(new[figure])) == 1
            yield Change(model, figure, *values, (ends["low"], ends["high"]), one_seed)


def _bootstrap(run: RunScores, name: str) -> BootstrapSettings:
    """The domains' resamples are paired with dev's, so only the other corpora can have fewer."""
    return _BOOTSTRAP if name in ("dev", *run.domains) else _BOOTSTRAP.affordable_for(len(run.sets[name]))


def _seed_noise(by_seed: Floats, rng: np.random.Generator) -> Floats:
    """Draws of the error in a mean of so few seeds."""
    if len(by_seed) == 1:
        return np.zeros(_BOOTSTRAP.resamples)
    noise: Floats = rng.standard_t(len(by_seed) - 1, _BOOTSTRAP.resamples) * by_seed.std(ddof=1) / len(by_seed) ** 0.5
    return noise


def _figures(run: RunScores, model: str, weights: Mapping[str, Floats]) -> dict[str, Floats]:
    """Each figure by seed and resample."""
    by_set = run.outputs[model]
    seeds = [dict(zip(by_set, map(np.array, seed), strict=True)) for seed in zip(*by_set.values(), strict=True)]
    found = [dict(_of_one_seed(run, outputs, weights)) for outputs in seeds]
    return {figure: np.array([seed[figure] for seed in found]) for seed in found[:1] for figure in seed}


def _of_one_seed(
    run: RunScores, outputs: Mapping[str, Floats], weights: Mapping[str, Floats]
) -> Iterator[tuple[str, Floats]]:
    thresholds = None
    for name, values in outputs.items():
        labels, drawn = run.labels(name), weights[name]
        is_hate, flagged = labels == 1, values >= 0
        if run.recall is None:
            yield f"{name}.macro_f1", np.mean([f1(labels == c, values == c, drawn) for c in set(labels)], axis=0)
        elif name in run.domains:
            yield f"{name}.accuracy", share(~flagged, drawn)
            if thresholds is not None:
                yield f"{name}.fpr_at_recall", share(values >= thresholds[:, None], drawn)
        elif is_hate.any():
            if name == "dev":
                thresholds = threshold_at_recall(is_hate, values, drawn, run.recall)
                yield "dev.f1", f1(is_hate, flagged, drawn)
                yield "dev.macro_f1", (f1(is_hate, flagged, drawn) + f1(~is_hate, ~flagged, drawn)) / 2
            yield f"{name}.auc", auc(is_hate, values, drawn)
            yield f"{name}.recall", share(flagged, drawn * is_hate)
