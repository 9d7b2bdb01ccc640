"""What each trial of the four studies trains. A trial reads only the keys of params.yaml that its stages declare."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ohae.papers.studies.settings import PLAIN, LeftOut, retrained
from ohae.pipeline import layout, params
from ohae.pipeline.params_file import validated
from ohae.training.settings import VariantSettings


@dataclass(frozen=True)
class Trial:
    variant: VariantSettings
    seed: int
    inputs: Path
    """The folder of what it trains on."""
    mitigations_code: Path


def trial(study: str, name: str) -> Trial:
    """`name` is a method, `POOL-PERCENT`, `MODEL-SEED` or the domain that is left out, as the study has it."""
    if study == "seeds":
        model, seed = name.split("-")
        variant = _released() if model == "release" else model
        # Only the seed differs, so the default run's rows serve.
        inputs = layout.training_inputs(variant)
        return Trial(params.VARIANTS.entry(variant), int(seed), inputs, layout.variant_code(variant))

    changes = validated(dict[str, Any], ["trials", "train"])
    if study == "methods":
        method = validated(VariantSettings, ["trials", "methods", name])
        settings, code = retrained(method, changes | method.train), layout.method_code(name)
    elif study == "amounts":
        settings, code = VariantSettings(augment=(name.split("-")[0],), train=changes), layout.method_code(PLAIN)
    else:
        settings = validated(LeftOut, ["trials", "left_out"]).recipe(params.VARIANTS.entry(_released()), name, changes)
        code = layout.variant_code(_released())
    return Trial(settings, params.SEEDS.read()[0], layout.trial(study, name), code)


def domains_of(study: str, name: str) -> list[str]:
    """The domains that give the trial text, to train on or to choose by."""
    return [domain for domain in params.DOMAINS.names() if (study, domain) != ("left_out", name)]


def _released() -> str:
    name: str = validated(str, ["trials", "released"])
    return name
