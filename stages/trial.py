"""Train one trial and store its margins. The model is not kept: two dozen of them would fill the cache."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from common import params, run
from recipes import domain_names, pool_rows, recipe_rows
from releasing import release
from resuming import checkpoints_for
from scipy.special import logit
from suites import judging

from ohae.corpora.records import Record, read_records
from ohae.corpora.tasks import BINARY
from ohae.evaluation.suite import Margins
from ohae.files import write_json
from ohae.models.loading import load_classifier
from ohae.training.loop import train
from ohae.training.processes import Processes
from ohae.training.settings import TrainSettings, VariantSettings
from ohae.training.trials import LeftOut, retrained


@dataclass(frozen=True)
class Trial:
    variant: VariantSettings
    added: Sequence[Record]
    seed: int = field(default_factory=lambda: params("seeds", list[int])[0])
    domains: Sequence[str] = field(default_factory=domain_names)
    """Those that give text to training and to the release rule."""
    released: bool = False


def method(name: str) -> Trial:
    variant = params(f"trials.methods.{name}", VariantSettings)
    return Trial(retrained(variant, params("trials.train", dict[str, Any]) | variant.train), _pools(variant.augment))


def amount(pool: str, percent: str) -> Trial:
    rows, variant = pool_rows(pool), VariantSettings(train=params("trials.train", dict[str, Any]))
    return Trial(variant, rows[: len(rows) * int(percent) // 100])


def seed(model: str, number: str) -> Trial:
    variant = _released_variant() if model == "release" else params(f"variants.{model}", VariantSettings)
    return Trial(variant, _pools(variant.augment), int(number), released=model == "release")


def left_out(domain: str) -> Trial:
    settings = params("trials.left_out", LeftOut)
    variant = retrained(_released_variant(), settings.train)
    pools = [pool for pool in variant.augment if pool not in settings.domains[domain]]
    added = [row for row in _pools(pools) if row.tags.get("domain") != domain]
    return Trial(variant, added, domains=[name for name in domain_names() if name != domain], released=True)


def _released_variant() -> VariantSettings:
    return params(f"variants.{params('trials.released', str)}", VariantSettings)


def _pools(names: Sequence[str]) -> list[Record]:
    return [row for name in names for row in pool_rows(name)]


def main(study: str, *which: str) -> None:
    studies: dict[str, Any] = {"methods": method, "amounts": amount, "seeds": seed, "left_out": left_out}
    trial, name = studies[study](*which), f"trials/{study}/{'-'.join(which)}"
    settings = trial.variant.training(params("train", TrainSettings))
    rows = recipe_rows(trial.variant, trial.added, trial.domains)
    encoder, valid = Path("data/encoders", settings.encoder), read_records(Path("data/comments/valid.jsonl"))
    penalties = list(trial.variant.mitigations.values())
    with checkpoints_for(Path("data/models", name)) as checkpoints, TemporaryDirectory() as folder:
        trained = train(encoder, [BINARY], rows, valid, settings, trial.seed, penalties, checkpoints).model
        if not Processes().is_first:
            return
        choosing, reporting = judging("valid", trial.domains).suite, judging("dev").suite
        on_valid, facts = choosing.margins_of(trained), {"added": len(trial.added), "ngram_share": 0.0}
        if trial.released:
            released = release(trained, rows, choosing, on_valid, Path(folder))
            calibrated = reporting.margins_of(load_classifier(Path(folder)))
            on_dev: Margins = {key: values - logit(released.threshold) for key, values in calibrated.items()}
            on_valid, facts["ngram_share"] = released.margins, released.ngram_share
        else:
            on_dev = reporting.margins_of(trained)
        margins = {"valid": on_valid, "dev": on_dev}
        stored = {part: {key: values.tolist() for key, values in sets.items()} for part, sets in margins.items()}
        write_json(Path(f"data/{name}.json"), {**facts, **stored}, indent=None)


if __name__ == "__main__":
    run(main)
