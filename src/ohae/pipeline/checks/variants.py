"""Rules on the variants, the packaged model's recipe and the trials."""

from collections.abc import Collection
from typing import get_args

from ohae.corpora import written
from ohae.corpora.published import CORPORA
from ohae.corpora.tasks import BeepTask
from ohae.corpora.uses import KEYWORDS, SENTIMENT
from ohae.outputs import MEANINGS
from ohae.papers.studies.settings import NONE, PLAIN
from ohae.pipeline.checks.refusals import changed, refusal, require_known, require_once
from ohae.pipeline.checks.sources import KLUE_POOLS, require_not_unseen, supplementary_corpora
from ohae.pipeline.schema import Parameters
from ohae.training.mining import MINED
from ohae.training.mitigation import Mitigation
from ohae.training.mitigations.auxiliary import Auxiliary
from ohae.training.mitigations.false_alarms import FalseAlarms
from ohae.training.mitigations.see_once import SeeOnce
from ohae.training.mitigations.supplement import Supplement
from ohae.training.mitigations.swap_in import SwapIn
from ohae.training.mitigations.weigh import Weigh
from ohae.training.settings import TrainSettings, VariantSettings

# These name other models' folders and rows.
_NOT_VARIANTS = ("constant", "ngram", "members", "ensembles", "comparisons", "release", "packaged", "trials")
# A preset may lack the corpus that has one of these, and still name it.
_PUBLISHED_TAGS = (*get_args(BeepTask), SENTIMENT, "abuse", "offensive")
_USUAL_DOMAINS = ("petition", "news", "conversation")


def check_variants(parameters: Parameters) -> None:
    require_once("seeds", map(str, parameters.seeds))
    require_once("variants", parameters.variants, _NOT_VARIANTS)
    require_known("train.encoder", [parameters.train.encoder], parameters.encoders)
    for name, variant in parameters.variants.items():
        _check_variant(parameters, f"variants.{name}", variant, parameters.train)
    # The default run refuses a misspelt name in a trial, but does not mind a trial that this project cannot run.
    for name, method in parameters.trials.methods.items():
        _check_names(parameters, f"trials.methods.{name}", method, [*parameters.domains, *_USUAL_DOMAINS])


def check_packaged(parameters: Parameters) -> None:
    key, packaged = "release.packaged", parameters.release.packaged
    require_known(f"{key}.pool", packaged.pool, parameters.domains)
    require_known(f"{key}.harmless", packaged.harmless, parameters.domains)
    _check_swap_in(parameters, f"{key}.harmless_swap_in", packaged.harmless_swap_in, parameters.domains)
    require_known(f"{key}.label_shares", packaged.label_shares, _sources(parameters))
    outputs = [name for variant in parameters.variants.values() for name in variant.outputs]
    require_known(f"{key}.student.output_weights", packaged.student.output_weights, [*MEANINGS, *outputs])
    _check_added_rows(parameters, key, packaged.recipe)


def check_blend(parameters: Parameters) -> None:
    key, blend = "release.blend.linear", parameters.release.blend
    if blend.linear and blend.shares:
        if blend.ngram:
            raise refusal("release.blend.ngram", f"{key} takes its place, so keep only one of them")
        require_known(f"{key}.harmless", blend.linear.harmless, parameters.domains)
        require_known(f"{key}.offsets", blend.linear.offsets, _sources(parameters))
        require_known(f"{key}.weights", blend.linear.weights, _sources(parameters))
        _check_added_rows(parameters, key, blend.linear.recipe)


def _check_added_rows(parameters: Parameters, key: str, recipe: VariantSettings) -> None:
    unused = [name for name in VariantSettings.model_fields if name in recipe.model_fields_set]
    for name in (*unused, *(name for name, mitigation in recipe.mitigations.items() if _has_penalty(mitigation))):
        raise refusal(f"{key}.recipe.{name}", "this recipe takes only mitigations that add or reword texts")
    _check_variant(parameters, f"{key}.recipe", recipe, parameters.train)


def check_trials(parameters: Parameters) -> None:
    """Refuse trials that do not fit the other parameters."""
    trials = parameters.trials
    for key, names, needed in (
        ("variants", parameters.variants, "baseline"),
        ("trials.methods", trials.methods, PLAIN),
        ("trials.left_out.domains", trials.left_out.domains, NONE),
    ):
        if needed not in names:
            raise refusal(key, f"it needs {needed}, with which the trials are compared")
    require_known("trials.released", [trials.released], parameters.variants)
    require_known("trials.amounts.pools", trials.amounts.pools, parameters.augment.pools)
    require_once("trials.amounts.pools", trials.amounts.pools)
    require_once("trials.amounts.percents", map(str, trials.amounts.percents))
    require_once("trials.seeds", map(str, [*parameters.seeds, *trials.seeds]))
    require_known("trials.left_out.domains", trials.left_out.domains, [NONE, *parameters.domains])
    for domain, pools in trials.left_out.domains.items():
        require_known(f"trials.left_out.domains.{domain}", pools, _pools(parameters))

    shared = changed("trials.train", parameters.train, trials.train)
    require_known("trials.train.encoder", [shared.encoder], parameters.encoders)
    for name, method in trials.methods.items():
        _check_variant(parameters, f"trials.methods.{name}", method, shared)
    left_out = trials.left_out.recipe(parameters.variants[trials.released], NONE, trials.train)
    _check_variant(parameters, "trials.left_out", left_out, parameters.train)


def _check_variant(parameters: Parameters, key: str, variant: VariantSettings, shared: TrainSettings) -> None:
    training = changed(f"{key}.train", shared, variant.train)
    require_known(f"{key}.train.encoder", [training.encoder], parameters.encoders)
    require_known(f"{key}.augment", variant.augment, parameters.augment.pools)
    lists = ["identity", "pmi", *parameters.sources.used_for(KEYWORDS)]
    for name, mitigation in variant.mitigations.items():
        if isinstance(keywords := getattr(mitigation, "keywords", None), str):
            require_known(f"{key}.{name}.keywords", [keywords], lists)
        if training.frozen and _has_penalty(mitigation):
            raise refusal(f"{key}.{name}", "it needs train.frozen: false")
    _check_names(parameters, key, variant, parameters.domains)


def _check_names(parameters: Parameters, key: str, variant: VariantSettings, domains: Collection[str]) -> None:
    """The names that would silently do nothing. A plug-in may add any label, tag or pool to the rows."""
    has_plugin = any(not type(each).__module__.startswith("ohae.") for each in variant.mitigations.values())
    if not has_plugin:
        require_known(f"{key}.outputs", variant.outputs, MEANINGS)
    for name, mitigation in variant.mitigations.items():
        match mitigation:
            case SwapIn():
                _check_swap_in(parameters, f"{key}.{name}", mitigation, domains)
            case FalseAlarms(amounts=amounts):
                require_known(f"{key}.{name}.amounts", amounts, domains)
            case Supplement():
                for field in ("most", "weights", "once"):
                    named = getattr(mitigation, field)
                    require_known(f"{key}.{name}.{field}", named, supplementary_corpora(parameters))
            case SeeOnce(pools=pools) if not has_plugin:
                require_known(f"{key}.{name}.pools", pools, [*_pools(parameters), *_sources(parameters)])
            case Weigh(sources=sources) if not has_plugin:
                require_known(f"{key}.{name}.sources", sources, _sources(parameters))
            case Auxiliary(tags=tags) if not has_plugin:
                own = [tag for file in parameters.sources.files.values() for tag in file.tags]
                require_known(f"{key}.{name}.tags", tags, [*_PUBLISHED_TAGS, *own])


def _check_swap_in(parameters: Parameters, key: str, swap_in: SwapIn, domains: Collection[str]) -> None:
    require_known(f"{key}.amounts", swap_in.amounts, domains)
    for name, slot in swap_in.slots.items():
        require_not_unseen(parameters, f"{key}.slots.{name}.keywords", slot.keywords)


def _sources(parameters: Parameters) -> list[str]:
    return [*(name for _, name, _ in parameters.sources.entries()), *CORPORA, written.SOURCE]


def _pools(parameters: Parameters) -> list[str]:
    return [*parameters.augment.pools, MINED, *KLUE_POOLS]


def _has_penalty(mitigation: Mitigation) -> bool:
    return type(mitigation).penalty is not Mitigation.penalty
