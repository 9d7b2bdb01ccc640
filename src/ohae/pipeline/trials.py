"""The four studies in experiments/trials: what each trial trains, and the study's metrics, page and plot."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ohae.corpora.records import Record
from ohae.corpora.sets.harmless import POSTS
from ohae.corpora.sets.traffic import TRAFFIC
from ohae.evaluation.figures import ModelMargins
from ohae.evaluation.suite import KMHAS, UNLABELLED_SETS, Suite
from ohae.files import write_text
from ohae.models.saved import set_outputs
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
from ohae.pipeline.packaging import fit_packaged, packaged_rows
from ohae.pipeline.recipes import augmentation_rows, recipe_rows, write_training_inputs
from ohae.pipeline.release_settings import PackagedSettings
from ohae.pipeline.releasing import calibrated_scores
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
    "seeds": "The baseline and the packaged model, by seed",
    "left_out": "The packaged model with one source or step left out",
}
_SIDES: dict[Part, str] = {"test": "On dev and the test sets", "valid": "On the valid sets"}
_SEEDED = ("baseline", "packaged")


def run_study(study: str, settings: TrialSettings) -> None:
    models = dict(_STUDIES[study](settings))
    if Processes().is_first:
        report_study(study, settings, {title: saved_model(folder) for title, folder in models.items()})


def report_study(study: str, settings: TrialSettings, trials: Mapping[str, Scoring]) -> None:
    """Write a table for each side. The metrics and the plot are of the test side."""
    # The other corpora take too long for so many models.
    only = {"valid": [KMHAS], "test": ["apeach"]}
    others = [*params.DOMAINS.names(), POSTS, *UNLABELLED_SETS]
    sides = {
        title: _measure(load_suite(part, only=None if study in ("seeds", "left_out") else only[part] + others), trials)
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
            yield (
                f"{pool}, {len(added)}",
                _trained(f"amounts/{pool}-{percent}", variant, added, layout.method_code(PLAIN)),
            )


def _seeds(settings: TrialSettings) -> Trials:
    first = params.SEEDS.read()[0]
    baseline, inputs = params.VARIANTS.entry("baseline"), layout.training_inputs("baseline")
    yield f"baseline, seed {first}", layout.trained_model(layout.trained("baseline", first))
    for seed in settings.seeds:
        yield f"baseline, seed {seed}", _fitted(f"seeds/baseline-{seed}", inputs, baseline, seed)
    packaged = params.PACKAGED.read()
    yield f"packaged, seed {packaged.model.seed}", layout.PACKAGED
    for seed in settings.seeds:
        yield f"packaged, seed {seed}", _packaged(f"seeds/packaged-{seed}", {"seed": seed})


def _left_out(settings: TrialSettings) -> Trials:
    left_out = settings.left_out
    yield "with all", _packaged("left_out/nothing", left_out.model)
    for name in (*left_out.sources, *left_out.domains, *left_out.steps):
        yield f"without {name}", _packaged(f"left_out/{name}", left_out.model, name)
    yield "baseline", layout.trained_model(layout.trained("baseline", params.SEEDS.read()[0]))
    if left_out.same_data:
        yield "baseline, same data", _trained("left_out/same_data", left_out.same_data, [], layout.MITIGATIONS_CODE)


_STUDIES: dict[str, Callable[[TrialSettings], Trials]] = {
    "methods": _methods,
    "amounts": _amounts,
    "seeds": _seeds,
    "left_out": _left_out,
}


def _method(settings: TrialSettings, name: str) -> Path:
    method = settings.methods[name]
    variant = retrained(method, settings.train | method.train)
    return _trained(f"methods/{name}", variant, augmentation_rows(variant.augment), layout.method_code(name))


def _trained(name: str, variant: VariantSettings, added: Sequence[Record], code: Path) -> Path:
    inputs, rows = layout.trial_inputs(name), recipe_rows(variant, added, params.DOMAINS.names())
    training = variant.training(params.TRAIN.read())
    write_training_inputs(inputs, rows, variant.outputs, training, code)
    return _fitted(name, inputs, variant, params.SEEDS.read()[0])


def _fitted(name: str, inputs: Path, variant: VariantSettings, seed: int) -> Path:
    folder, shared = layout.trained_trial(name), params.TRAIN.read()
    settings = variant.training(shared), variant.mitigations, seed
    fit = partial(fit_variant, inputs, variant, shared, seed)
    unless_kept(folder, [inputs, layout.stage_code("train")], settings, fit)
    return layout.trained_model(folder)


def _packaged(name: str, changes: Mapping[str, Any], without: str = "") -> Path:
    """`without` is a source, a domain or a step. The packaged model changes with its data, so it stands for those."""
    release, folder = params.RELEASE.read(), layout.trained_trial(name)
    recipe = release.packaged.recipe.model_copy()
    recipe.mitigations.pop(without, None)
    settings = PackagedSettings(recipe=recipe, model=release.packaged.model.model_copy(update=changes))
    domains, model = [each for each in params.DOMAINS.names() if each != without], layout.trained_model(folder)

    def fit(_: Path) -> None:
        fit_packaged(packaged_rows(settings, domains, [without]), settings).save(model)
        valid = load_suite("valid", domains, only=[TRAFFIC] if release.threshold == "traffic" else None, whole=True)
        set_outputs(model, calibrated_scores(model, valid, release)[valid.reference].outputs)

    if Processes().is_first:
        unless_kept(folder, [layout.PACKAGED], (changes, without), fit)
    return model


def _measure(suite: Suite, trials: Mapping[str, Scoring]) -> tuple[Results, dict[str, dict[str, float]]]:
    """Each trial's headline figures with intervals, and their values beside its recall in each style."""
    results, values = {}, {}
    for name, score in trials.items():
        model = ModelMargins.of(suite, {set_name: score(each.records) for set_name, each in suite.sets.items()})
        results[name] = headline_figures(suite, model)
        values[name] = {title: found["value"] for title, found in results[name].items()}
        values[name] |= restyled_figures(suite, model.hate)
    return results, values
