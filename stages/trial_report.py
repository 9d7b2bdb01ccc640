"""Report one study of the trials: on valid, for choosing, and on dev and the test sets."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import logit

from common import note, params, run, save_metrics
from ohae.errors import OhaeError
from ohae.evaluation.suite import Margins
from ohae.files import read_json, write_text
from ohae.report.trial_results import (
    headline_figures,
    plot_amounts,
    plot_trials,
    restyled_figures,
    results_table,
    spread,
)
from ohae.training.trials import NONE, PLAIN, TrialSettings
from suites import Judging, judging

Stored = dict[str, Any]
_TITLES = {
    "methods": "Each method alone",
    "amounts": "The amount of augmentation",
    "seeds": "The baseline and the release, by seed",
    "left_out": "The release's recipe with one domain left out",
}


def stored(study: str, name: str) -> Stored:
    return dict(read_json(Path(f"data/trials/{study}/{name}.json")))


def by_seed(settings: TrialSettings, dev: Judging) -> dict[str, Stored]:
    choice, first = read_json(Path("metrics/release/choice.json")), params("seeds", list[int])[0]
    if choice["variant"] != settings.released:
        raise OhaeError(f"params.yaml: trials.released is {settings.released}, but the release is {choice['variant']}")
    default_run: dict[str, Stored] = {
        "baseline": {"dev": dev.seeds_of("baseline")[0]},
        "release": {"dev": dev.margins("data/logits/release", logit(choice["threshold"]))},
    }
    return {
        f"{model}, seed {seed}": its_first if seed == first else stored("seeds", f"{model}-{seed}")
        for model, its_first in default_run.items()
        for seed in (first, *settings.seeds)
    }


def trials_of(study: str, settings: TrialSettings, dev: Judging) -> dict[str, Stored]:
    if study == "seeds":
        return by_seed(settings, dev)
    if study == "methods":
        return {name: stored(study, name) for name in settings.methods}
    if study == "left_out":
        return {"with all" if d == NONE else f"without {d}": stored(study, d) for d in settings.left_out.domains}
    amounts = settings.amounts
    runs = (
        (pool, stored(study, f"{pool}-{percent}")) for pool in amounts.pools for percent in sorted(amounts.percents)
    )
    return {PLAIN: stored("methods", PLAIN)} | {f"{pool}, {r['added']}": r | {"pool": pool} for pool, r in runs}


def margins(trial: Stored, part: str) -> Margins:
    return {name: np.array(values) for name, values in trial[part].items()}


def main(study: str) -> None:
    settings, dev, out = params("trials", TrialSettings), judging("dev"), f"metrics/trials/{study}"
    trials = trials_of(study, settings, dev)
    results = {name: headline_figures(dev.suite, margins(trial, "dev")) for name, trial in trials.items()}
    values = {
        name: {title: found["value"] for title, found in results[name].items()}
        | restyled_figures(dev.suite, margins(trial, "dev"))
        for name, trial in trials.items()
    }
    if study == "seeds" and settings.seeds:
        for model in ("baseline", "release"):
            summary = spread([values[name] for name in trials if name.startswith(model)])
            values |= {f"{model}, {statistic}": row for statistic, row in summary.items()}
    tables: dict[str, Mapping[str, Mapping[str, float]]] = {"On dev and the test sets": values}
    if study in ("methods", "amounts"):
        valid = judging("valid").suite
        on_valid = {name: headline_figures(valid, margins(trial, "valid")) for name, trial in trials.items()}
        tables["On valid"] = {name: {k: v["value"] for k, v in row.items()} for name, row in on_valid.items()}

    save_metrics(f"{out}.json", values)
    sections = [f"## {title}\n\n{results_table(rows)}" for title, rows in tables.items()]
    opening = [f"# {_TITLES[study]}\n", *([f"**{note()}**\n"] if note() else []), f"![{study}]({study}.png)\n"]
    write_text(Path(f"{out}.md"), "\n".join([*opening, *sections]))
    if study == "amounts":
        pools = {
            pool: {t["added"]: results[name] for name, t in trials.items() if t.get("pool", pool) == pool}
            for pool in settings.amounts.pools
        }
        plot_amounts(Path(f"{out}.png"), pools, note())
    else:
        plot_trials(Path(f"{out}.png"), results, _TITLES[study], note())


if __name__ == "__main__":
    run(main)
