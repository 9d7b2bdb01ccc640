"""Whether the headline figures of two runs really differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ohae.evaluation.run_scores import RunScores
from ohae.metrics.intervals import BootstrapSettings
from ohae.metrics.rates import auc, bootstrap_weights, f1, interval, share, threshold_at_recall
from ohae.models.protocol import Floats

BETTER, WORSE, NOISE = "better", "worse", "within noise"
_BOOTSTRAP = BootstrapSettings(resamples=2000, seed=0)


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
