"""The four studies in experiments/trials: what each trial trains, and the study's metrics, page and plot."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from ohae.corpora.records import Record
from ohae.evaluation.figures import ModelMargins
from ohae.evaluation.suite import KMHAS, UNLABELLED_SETS, Suite
from ohae.files import write_text
from ohae.papers.studies.report import (
    Results,
    headline_figures,
    plot_amounts,
    plot_trials,
    restyled_figures,
    results_table,
    spread,
)
from ohae.papers.studies.settings import PLAIN, TrialSettings, retrained
from ohae.pipeline import layout, params
from ohae.pipeline.fitting import fit_variant, unless_kept
from ohae.pipeline.recipes import augmentation_rows, recipe_rows, write_training_inputs
from ohae.pipeline.releasing import release_trial
from ohae.pipeline.scoring import Scoring, saved_model
from ohae.pipeline.stage import note, save_metrics
from ohae.pipeline.suites import Part, load_suite
from ohae.training.processes import Processes
from ohae.training.settings import VariantSettings

Trials = Iterator[tuple[str, Path]]
"""Each row's title and its model, which is trained when its turn comes."""

_TITLES = {
    "methods": "Each method alone",
    "amounts": "The amount of augmentation",
    "seeds": "The baseline and the release, by seed",
    "left_out": "The release's recipe with one domain left out",
}
_SIDES: dict[Part, str] = {"test": "On dev and the test sets", "valid": "On the valid sets"}
_SEEDED = ("baseline", "release")


def run_study(study: str, settings: TrialSettings) -> None:
    models = dict(_STUDIES[study](settings))
    if Processes().is_first:
        report_study(study, settings, {title: saved_model(folder) for title, folder in models.items()})


def report_study(study: str, settings: TrialSettings, trials: Mapping[str, Scoring]) -> None:
    """Write a table for each side. The metrics and the plot are of the test side."""
    # The other corpora take too long for so many models.
    only = {"valid": [KMHAS], "test": ["apeach"]}
    others = [*params.DOMAINS.names(), *UNLABELLED_SETS]
    sides = {
        title: _measure(load_suite(part, only=None if study == "seeds" else only[part] + others), trials)
        for part, title in _SIDES.items()
    }
    if study == "seeds" and settings.seeds:
        for _, values in sides.values():
            for model in _SEEDED:
                summary = spread([values[name] for name in trials if name.startswith(model)])
                values |= {f"{model}, {statistic}": row for statistic, row in summary.items()}

    side, (results, values) = next(iter(sides.items()))
    metrics, caption = layout.trial_metrics(study), f"{side}. {note()}".strip()
    save_metrics(metrics, values)
    sections = [f"## {title}\n\n{results_table(rows)}" for title, (_, rows) in sides.items()]
    opening = [f"# {_TITLES[study]}\n", *([f"**{note()}**\n"] if note() else []), f"![{study}]({study}.png)\n"]
    write_text(metrics.with_suffix(".md"), "\n".join([*opening, *sections]))
    if study == "amounts":
        pools = {pool: {0: results[PLAIN]} for pool in settings.amounts.pools}
        for name in results.keys() - {PLAIN}:
            pool, added = name.split(", ")
            pools[pool][int(added)] = results[name]
        plot_amounts(metrics.with_suffix(".png"), {p: dict(sorted(by.items())) for p, by in pools.items()}, caption)
    else:
        plot_trials(metrics.with_suffix(".png"), results, _TITLES[study], caption)


def _methods(settings: TrialSettings) -> Trials:
    return ((name, _method(settings, name)) for name in settings.methods)


def _amounts(settings: TrialSettings) -> Trials:
    yield PLAIN, _method(settings, PLAIN)
    for pool in settings.amounts.pools:
        variant, rows = VariantSettings(augment=(pool,), train=settings.train), augmentation_rows([pool])
        for percent in sorted(settings.amounts.percents):
            added = rows[: len(rows) * percent // 100]
            yield f"{pool}, {len(added)}", _trained(f"amounts/{pool}-{percent}", variant, added, PLAIN)


def _seeds(settings: TrialSettings) -> Trials:
    first = params.SEEDS.read()[0]
    baseline, inputs = params.VARIANTS.entry("baseline"), layout.training_inputs("baseline")
    yield f"baseline, seed {first}", layout.trained_model(layout.trained("baseline", first))
    for seed in settings.seeds:
        yield f"baseline, seed {seed}", _fitted(f"seeds/baseline-{seed}", inputs, baseline, seed)
    yield f"release, seed {first}", layout.RELEASE
    for seed in settings.seeds:
        yield f"release, seed {seed}", _released(f"seeds/release-{seed}", seed, params.DOMAINS.names())


def _left_out(settings: TrialSettings) -> Trials:
    yield "with all", layout.RELEASE
    for domain in settings.left_out.domains:
        kept = [name for name in params.DOMAINS.names() if name != domain]
        yield f"without {domain}", _released(f"left_out/{domain}", params.SEEDS.read()[0], kept)


_STUDIES: dict[str, Callable[[TrialSettings], Trials]] = {
    "methods": _methods,
    "amounts": _amounts,
    "seeds": _seeds,
    "left_out": _left_out,
}


def _method(settings: TrialSettings, name: str) -> Path:
    method = settings.methods[name]
    variant = retrained(method, settings.train | method.train)
    return _trained(f"methods/{name}", variant, augmentation_rows(variant.augment), name)


def _trained(name: str, variant: VariantSettings, added: Sequence[Record], method: str) -> Path:
    inputs, rows = layout.trial_inputs(name), recipe_rows(variant, added, params.DOMAINS.names())
    training = variant.training(params.TRAIN.read())
    write_training_inputs(inputs, rows, variant.outputs, training, layout.method_code(method))
    return _fitted(name, inputs, variant, params.SEEDS.read()[0])


def _fitted(name: str, inputs: Path, variant: VariantSettings, seed: int) -> Path:
    folder, shared = layout.trained_trial(name), params.TRAIN.read()
    settings = variant.training(shared), variant.mitigations, seed
    fit = partial(fit_variant, inputs, variant, shared, seed)
    unless_kept(folder, [inputs, layout.stage_code("train")], settings, fit)
    return layout.trained_model(folder)


def _released(name: str, seed: int, domains: Sequence[str]) -> Path:
    """The release changes whenever its data, code or settings do, so it stands for them."""
    folder = layout.trained_trial(name)
    if Processes().is_first:
        make = partial(release_trial, layout.trained_model(folder), seed, domains)
        unless_kept(folder, [layout.RELEASE], (seed, domains), lambda _: make())
    return layout.trained_model(folder)


def _measure(suite: Suite, trials: Mapping[str, Scoring]) -> tuple[Results, dict[str, dict[str, float]]]:
    """Each trial's headline figures with intervals, and their values beside its recall in each style."""
    results, values = {}, {}
    for name, score in trials.items():
        model = ModelMargins.of(suite, {set_name: score(each.records) for set_name, each in suite.sets.items()})
        results[name] = headline_figures(suite, model)
        values[name] = {title: found["value"] for title, found in results[name].items()}
        values[name] |= restyled_figures(suite, model.hate)
    return results, values
