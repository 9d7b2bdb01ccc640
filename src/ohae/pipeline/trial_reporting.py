"""One study of the trials as metrics, a page and a plot."""

from collections.abc import Mapping
from pathlib import Path

from ohae.errors import OhaeError
from ohae.files import read_json, write_text
from ohae.papers.studies.report import (
    Results,
    headline_figures,
    plot_amounts,
    plot_trials,
    restyled_figures,
    results_table,
    spread,
)
from ohae.papers.studies.settings import NONE, PLAIN, TrialSettings
from ohae.pipeline import layout
from ohae.pipeline.stage import note, save_metrics
from ohae.pipeline.suites import Part, load_suite, stored_margins, trial_sets

_TITLES = {
    "methods": "Each method alone",
    "amounts": "The amount of augmentation",
    "seeds": "The baseline and the release, by seed",
    "left_out": "The release's recipe with one domain left out",
}
_SIDES: dict[Part, str] = {"test": "On dev and the test sets", "valid": "On the valid sets"}
_SEEDED = ("baseline", "release")


def report_study(study: str, settings: TrialSettings, first_seed: int) -> None:
    """Write a table for each side that the study is scored on. The metrics and the plot are of the first."""
    trials = _logits_of(study, settings, first_seed)
    sides = {title: _measure(part, sets, trials) for part, title in _SIDES.items() if (sets := trial_sets(study, part))}
    if study == "seeds" and len(trials) > len(_SEEDED):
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
        pools = {
            pool: {0: results[PLAIN]} | {added: results[f"{pool}, {added}"] for added in _amounts(settings, pool)}
            for pool in settings.amounts.pools
        }
        plot_amounts(metrics.with_suffix(".png"), pools, caption)
    else:
        plot_trials(metrics.with_suffix(".png"), results, _TITLES[study], caption)


def _measure(part: Part, sets: list[str], trials: Mapping[str, Path]) -> tuple[Results, dict[str, dict[str, float]]]:
    """Each trial's headline figures with intervals, and their values beside its recall in each style."""
    suite = load_suite(part, only=sets)
    results, values = {}, {}
    for name, logits in trials.items():
        model = stored_margins(suite, logits)
        results[name] = headline_figures(suite, model)
        values[name] = {title: found["value"] for title, found in results[name].items()}
        values[name] |= restyled_figures(suite, model.hate)
    return results, values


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
    names = (f"{pool}-{percent}" for percent in sorted(settings.amounts.percents))
    return {
        read_json(layout.trial("amounts", name) / "facts.json")["added"]: layout.trial_logits("amounts", name)
        for name in names
    }
