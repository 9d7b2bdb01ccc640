"""One study of the trials as metrics, a page and a plot."""

from collections.abc import Mapping
from pathlib import Path

from ohae.errors import OhaeError
from ohae.evaluation.model_margins import ModelMargins
from ohae.evaluation.suite import Suite
from ohae.files import read_json, write_text
from ohae.pipeline import layout
from ohae.pipeline.stage import note, save_metrics
from ohae.pipeline.suites import Part, load_suite, stored_margins
from ohae.report.trial_results import (
    Results,
    headline_figures,
    plot_amounts,
    plot_trials,
    restyled_figures,
    results_table,
    spread,
)
from ohae.training.settings import VariantSettings
from ohae.training.trials import NONE, PLAIN, TrialSettings

_TITLES = {
    "methods": "Each method alone",
    "amounts": "The amount of augmentation",
    "seeds": "The baseline and the release, by seed",
    "left_out": "The release's recipe with one domain left out",
}
_SEEDED = ("baseline", "release")


def report_study(study: str, settings: TrialSettings, first_seed: int) -> None:
    """Write a study's figures on the test side, and also on the valid side where it informs a choice."""
    trials = _logits_of(study, settings, first_seed)
    suite, models = _load("test", trials)
    results = {name: headline_figures(suite, model) for name, model in models.items()}
    values = {name: row | restyled_figures(suite, models[name].hate) for name, row in _values(results).items()}
    if study == "seeds" and settings.seeds:
        for model in _SEEDED:
            summary = spread([values[name] for name in trials if name.startswith(model)])
            values |= {f"{model}, {statistic}": row for statistic, row in summary.items()}
    tables = {"On dev and the test sets": values}
    if study in ("methods", "amounts"):
        suite, models = _load("valid", trials)
        tables["On valid"] = _values({name: headline_figures(suite, model) for name, model in models.items()})

    metrics = layout.trial_metrics(study)
    save_metrics(metrics, values)
    sections = [f"## {title}\n\n{results_table(rows)}" for title, rows in tables.items()]
    opening = [f"# {_TITLES[study]}\n", *([f"**{note()}**\n"] if note() else []), f"![{study}]({study}.png)\n"]
    write_text(metrics.with_suffix(".md"), "\n".join([*opening, *sections]))
    if study == "amounts":
        pools = {
            pool: {0: results[PLAIN]} | {added: results[f"{pool}, {added}"] for added in _amounts(settings, pool)}
            for pool in settings.amounts.pools
        }
        plot_amounts(metrics.with_suffix(".png"), pools, note())
    else:
        plot_trials(metrics.with_suffix(".png"), results, _TITLES[study], note())


def _logits_of(study: str, settings: TrialSettings, first_seed: int) -> dict[str, Path]:
    """Each row's title, and its folder of logits."""
    if study == "methods":
        return {name: layout.trial_logits(study, name) for name in settings.methods}
    if study == "left_out":
        domains = settings.left_out.domains
        return {"with all" if d == NONE else f"without {d}": layout.trial_logits(study, d) for d in domains}
    if study == "amounts":
        pools = {pool: _amounts(settings, pool) for pool in settings.amounts.pools}
        runs = {f"{pool}, {added}": logits for pool, amounts in pools.items() for added, logits in amounts.items()}
        return {PLAIN: layout.trial_logits("methods", PLAIN)} | runs
    if (released := read_json(layout.RELEASE_CHOICE)["variant"]) != settings.released:
        raise OhaeError(f"params.yaml: trials.released is {settings.released}, but the release is {released}")
    default_run = {"baseline": layout.variant_logits("baseline", first_seed), "release": layout.RELEASE_LOGITS}
    return {
        f"{model}, seed {seed}": layout.trial_logits(study, f"{model}-{seed}") if seed != first_seed else logits
        for model, logits in default_run.items()
        for seed in (first_seed, *settings.seeds)
    }


def _amounts(settings: TrialSettings, pool: str) -> dict[int, Path]:
    """A pool's trials, by the number of sentences that each added."""
    trials = (_trained_as(settings, pool, percent) for percent in sorted(settings.amounts.percents))
    return {read_json(layout.trial(*trial) / "facts.json")["added"]: layout.trial_logits(*trial) for trial in trials}


def _trained_as(settings: TrialSettings, pool: str, percent: int) -> tuple[str, str]:
    """A whole pool is not trained again where a method adds just that pool."""
    same = [name for name, method in settings.methods.items() if method == VariantSettings(augment=(pool,))]
    return ("methods", same[0]) if same and percent == 100 else ("amounts", f"{pool}-{percent}")


def _load(part: Part, trials: Mapping[str, Path]) -> tuple[Suite, dict[str, ModelMargins]]:
    suite = load_suite(part)
    return suite, {name: stored_margins(suite, logits) for name, logits in trials.items()}


def _values(results: Results) -> dict[str, dict[str, float]]:
    return {name: {title: found["value"] for title, found in row.items()} for name, row in results.items()}
