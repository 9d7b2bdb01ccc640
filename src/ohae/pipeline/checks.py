"""The rules that span the blocks of params.yaml. Each refusal names its key."""

import json
import traceback
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

from ohae.corpora import written
from ohae.corpora.keywords import THESIS_PMI
from ohae.corpora.published import CORPORA
from ohae.corpora.sets.harmless import POSTS
from ohae.corpora.tasks import BeepTask
from ohae.corpora.uses import AUGMENTATION, CHALLENGE, KEYWORDS, LABELLED, SENTIMENT, SUPPLEMENTARY, TRAFFIC, USES
from ohae.evaluation.suite import UNLABELLED_SETS
from ohae.models.detector import is_hub_name
from ohae.models.settings import EncoderSettings
from ohae.papers.studies.settings import PLAIN
from ohae.pipeline import layout, params_file
from ohae.pipeline.fingerprints import RELEASE_RECIPES
from ohae.pipeline.params_file import validated
from ohae.pipeline.release_settings import PackagedSettings
from ohae.pipeline.schema import Parameters, changed, refusal, require_known, require_once
from ohae.text.normalise import normalise
from ohae.training.mining import MINED
from ohae.training.mitigation import PLUGIN_KEY, Mitigation, mitigation_class
from ohae.training.mitigations.auxiliary import Auxiliary
from ohae.training.mitigations.false_alarms import FalseAlarms
from ohae.training.mitigations.graded import Graded
from ohae.training.mitigations.see_once import SeeOnce
from ohae.training.mitigations.supplement import Supplement
from ohae.training.mitigations.swap_in import SwapIn
from ohae.training.mitigations.weigh import Weigh
from ohae.training.mitigations.written import Written
from ohae.training.settings import TrainSettings, VariantSettings

KLUE_POOLS = ("ugt", "formal")

_WITH_OUTPUT_LABELS = ("apeach", "curse", "kmhas", "kodoli", "kosbi")
# A set's name is a file's name, and a key beside these in the metrics.
_NOT_SETS = (
    "valid",
    "dev",
    "train",
    "note",
    "credits",
    "toxic",
    "groups",
    "length",
    "outputs",
    *UNLABELLED_SETS,
    *USES,
)
_NOT_LISTS = ("identity", "pmi", "all", "natural", "substituted")
# These name other models' folders and rows.
_NOT_VARIANTS = ("constant", "ngram", "members", "ensembles", "comparisons", "release", "packaged", "trials", "note")
# A preset may lack the corpus that has one of these, and still name it.
_PUBLISHED_TAGS = (*get_args(BeepTask), SENTIMENT, "abuse", "offensive")
_USUAL_DOMAINS = ("petition", "news", "conversation")
# The presets' checkpoints. Any other that is not on this machine is checked when its config is downloaded.
_TWELVE_LAYERS = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "google-bert/bert-base-multilingual-cased",
    "FacebookAI/xlm-roberta-base",
    "klue/bert-base",
    "klue/roberta-base",
    "skt/kobert-base-v1",
    "jason9693/soongsil-bert-base",
    "beomi/KcELECTRA-base",
)


def checked_parameters() -> Parameters:
    """The project's parameters, if the default run can use them."""
    check_plugins()
    parameters: Parameters = validated(Parameters, [])
    check_sources(parameters)
    check_labels(parameters)
    check_keywords(parameters)
    check_variants(parameters)
    check_packaged(parameters, "release.packaged", parameters.release.packaged)
    check_compared(parameters)
    check_members(parameters)
    check_comparisons(parameters)
    check_files(parameters)
    return parameters


def check_sources(parameters: Parameters) -> None:
    sources, domains = parameters.sources, list(parameters.domains)
    require_once("sources", [name for _, name, _ in sources.entries()])
    require_known("sources.published", sources.published, CORPORA)
    for block, name, use in sources.entries():
        uses = [*domains, *(USES if block in ("published", "files") else ())]
        require_known(f"sources.{block}.{name}.use", [use], uses)
        if (block, use) == ("published", SUPPLEMENTARY) and name not in _WITH_OUTPUT_LABELS:
            raise refusal(f"sources.{block}.{name}.use", f"{name} has no labels to supplement the main corpus with")

    not_sets = [*_NOT_SETS, POSTS, *(f"{domain}_substituted" for domain in (*domains, POSTS))]
    require_once("domains", domains, not_sets)
    for use in (LABELLED, *domains):
        if not sources.used_for(use):
            raise refusal("sources" if use == LABELLED else f"domains.{use}", f"no source has use: {use}")
    require_once("sources", [*domains, *sources.used_for(CHALLENGE), *sources.used_for(SUPPLEMENTARY)], not_sets)
    require_once("sources.files", sources.used_for(KEYWORDS), _NOT_LISTS)
    require_known("sample.substitute_in", parameters.sample.substitute_in, [*domains, POSTS])
    require_known("sample.posts_from", parameters.sample.posts_from, _sources(parameters))
    require_known("split.supplementary", parameters.split.supplementary, supplementary_corpora(parameters))
    pools = [MINED, *sources.used_for(AUGMENTATION)]
    require_once("sources", pools)
    require_known("augment.pools", parameters.augment.pools, [*pools, *(KLUE_POOLS if "klue" in pools else ())])
    require_known("augment.reviews_from", parameters.augment.reviews_from, _sources(parameters))


def supplementary_corpora(parameters: Parameters) -> list[str]:
    """A published corpus may be named while it is left out of `sources`, so that dropping it takes one edit."""
    used = (name for use in (SUPPLEMENTARY, SENTIMENT, TRAFFIC) for name in parameters.sources.used_for(use))
    return [*_WITH_OUTPUT_LABELS, "kote", "nsmc", *used]


def check_labels(parameters: Parameters) -> None:
    sources, prepare = parameters.sources, parameters.prepare
    labelled = sources.used_for(LABELLED)
    own = [sources.files[name] for name in labelled if name in sources.files]
    require_known("the published sources used for labelled", set(labelled) - set(sources.files), ["beep"])
    if "beep" in labelled and any(file.label for file in own) and prepare.own_mapping != prepare.mapping:
        raise refusal(
            "prepare",
            "to join your labels with BEEP!, set prepare.own_mapping and prepare.mapping both to targeted "
            "(hate is aimed at a group) or both to toxic (any abuse), whichever your labels mean",
        )
    has_tasks = "beep" in labelled or any(set(get_args(BeepTask)) <= file.tags.keys() for file in own)
    if not has_tasks and (parameters.ensemble.tasks or any(block for _, block in parameters.members)):
        raise refusal("members", "they and ensemble.tasks need BEEP!'s three labels: `ohae preset own` drops them")


def check_keywords(parameters: Parameters) -> None:
    require_not_unseen(parameters, "keywords.identity", parameters.keywords.identity)
    if parameters.keywords.pmi.use == "published":
        require_not_unseen(parameters, "the published PMI list", THESIS_PMI)
    for name, slot in parameters.sample.slots.items():
        require_not_unseen(parameters, f"sample.slots.{name}.keywords", slot.keywords)


def require_not_unseen(parameters: Parameters, targeting: str, keywords: Iterable[str]) -> None:
    """An unseen keyword measures what happens to the terms that training never aims at."""
    for keyword in map(normalise, keywords):
        for unseen in map(normalise, parameters.keywords.unseen):
            if unseen in keyword:
                raise refusal("keywords.unseen", f"{targeting} targets {unseen}: remove it from one of the two")


def check_variants(parameters: Parameters) -> None:
    require_once("seeds", map(str, parameters.seeds))
    require_once("variants", parameters.variants, _NOT_VARIANTS)
    require_known("train.encoder", [parameters.train.encoder], parameters.encoders)
    for name, variant in parameters.variants.items():
        _check_variant(parameters, f"variants.{name}", variant, parameters.train)
    # The default run refuses a misspelt name in a trial, but does not mind a trial that this project cannot run.
    for name, method in parameters.trials.methods.items():
        _check_names(parameters, f"trials.methods.{name}", method, [*parameters.domains, *_USUAL_DOMAINS])


def check_packaged(parameters: Parameters, key: str, packaged: PackagedSettings) -> None:
    require_known(f"{key}.model.people", packaged.model.people, _sources(parameters))
    unused = [name for name in VariantSettings.model_fields if name in packaged.recipe.model_fields_set]
    for name in (*unused, *(name for name, each in packaged.recipe.mitigations.items() if _has_penalty(each))):
        raise refusal(f"{key}.recipe.{name}", "this recipe takes only mitigations that add or reword texts")
    _check_variant(parameters, f"{key}.recipe", packaged.recipe, parameters.train)


def check_compared(parameters: Parameters) -> None:
    require_once("compared", parameters.compared, [*_NOT_VARIANTS, *parameters.variants])
    for name, compared in parameters.compared.items():
        if compared.words and not compared.words.is_file():
            raise refusal(f"compared.{name}.words", f"{compared.words} does not exist")
        if compared.model and not (is_hub_name(compared.model) or Path(compared.model).is_dir()):
            raise refusal(f"compared.{name}.model", f"{compared.model} is neither a folder nor a Hugging Face name")


def check_trials(parameters: Parameters) -> None:
    """Refuse trials that do not fit the other parameters."""
    trials = parameters.trials
    for key, names, needed in (
        ("variants", parameters.variants, "baseline"),
        ("trials.methods", trials.methods, PLAIN),
    ):
        if needed not in names:
            raise refusal(key, f"it needs {needed}, with which the trials are compared")
    require_known("trials.amounts.pools", trials.amounts.pools, parameters.augment.pools)
    require_once("trials.amounts.pools", trials.amounts.pools)
    require_once("trials.amounts.percents", map(str, trials.amounts.percents))
    require_once("trials.seeds", map(str, [*parameters.seeds, *trials.seeds]))
    require_known("trials.left_out.domains", trials.left_out.domains, parameters.domains)
    require_known("trials.left_out.sources", trials.left_out.sources, _sources(parameters))
    require_known("trials.left_out.steps", trials.left_out.steps, parameters.release.packaged.recipe.mitigations)
    changed("trials.left_out.model", parameters.release.packaged.model, trials.left_out.model)
    if trials.left_out.same_data:
        _check_variant(parameters, "trials.left_out.same_data", trials.left_out.same_data, parameters.train)

    shared = changed("trials.train", parameters.train, trials.train)
    require_known("trials.train.encoder", [shared.encoder], parameters.encoders)
    for name, method in trials.methods.items():
        _check_variant(parameters, f"trials.methods.{name}", method, shared)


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
        require_known(f"{key}.outputs", variant.outputs, parameters.sources.outputs())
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
            case Written(weights=weights) if weights:
                kinds = {record.tags["kind"] for record in written.sentences()}
                require_known(f"{key}.{name}.weights", weights, [written.FRAMES, *sorted(kinds)])
            case Graded(weights=weights):
                require_known(f"{key}.{name}.weights", weights, _sources(parameters))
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


def check_members(parameters: Parameters) -> None:
    members = parameters.members
    require_once("members", [*members.encoders, *members.boosted, *members.ngrams, *members.graded])
    tasks = {name: member.tasks for name, member in members.encoders.items()}
    for name, member in members.encoders.items():
        require_known(f"members.encoders.{name}.encoder", [member.encoder], parameters.encoders)
        require_once(f"members.encoders.{name}.tasks", member.tasks)
    for name, boosted in members.boosted.items():
        require_known(f"members.boosted.{name}.member", [boosted.member], members.encoders)
        tasks[name] = tasks[boosted.member]
    for name, graded in members.graded.items():
        check_packaged(parameters, f"members.graded.{name}.start", graded.start)
        require_known(f"members.graded.{name}.grades_from", graded.grades_from, _sources(parameters))
    tasks |= dict.fromkeys([*members.ngrams, *members.graded], get_args(BeepTask))
    for task, ensemble in parameters.ensemble.tasks.items():
        able = [name for name in tasks if task in tasks[name]]
        require_known(f"ensemble.tasks.{task}.members", ensemble.members, able)


def check_comparisons(parameters: Parameters) -> None:
    comparisons, members = parameters.comparisons, parameters.members.encoders
    first = {each.seed for each in members.values()} | {
        each.start.model.seed for each in parameters.members.graded.values()
    }
    require_once("comparisons.seeds", map(str, [*first, *comparisons.seeds]))
    for name, row in comparisons.rows.items():
        require_known(f"comparisons.rows.{name}.reference", [row.reference], [*members, *comparisons.rows])
    for name in comparisons.rows:
        member, changes = comparisons.resolve(name, members)
        settings = changed(f"comparisons.rows.{name}.change", members[member], changes)
        require_known(f"comparisons.rows.{name}.change.encoder", [settings.encoder], parameters.encoders)


def check_files(parameters: Parameters) -> None:
    for name, file in parameters.sources.files.items():
        try:
            "".encode(file.encoding)
        except (LookupError, ValueError):
            reason = f"{file.encoding} is not an encoding; try utf-8 or cp949"
            raise refusal(f"sources.files.{name}.encoding", reason) from None
    for block, sources in (("files", parameters.sources.files), ("pages", parameters.sources.pages)):
        for name, source in sources.items():
            if not source.path.exists():
                raise refusal(f"sources.{block}.{name}.path", f"{source.path} does not exist: add it, or `dvc pull` it")
    for name, encoder in parameters.encoders.items():
        if encoder.layers and (most := _layers_of(encoder)) and encoder.layers > most:
            raise refusal(f"encoders.{name}.layers", f"it is {encoder.layers}, but {encoder.name} has {most}")


def check_plugins() -> None:
    """Run each plug-in's file before the parameters are read, so that its own error names its own line."""
    for key, name, file in _plugins(params_file.read_yaml(layout.PARAMS), []):
        if not file.is_file():
            raise refusal(key, f"{file} does not exist")
        try:
            mitigation_class(name, file)
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if Path(frame.filename).resolve() == file.resolve()]
            if isinstance(error, SyntaxError) and not lines:
                raise refusal(key, f"{file}, line {error.lineno}: {error.msg}") from None
            said = " ".join(str(error).split())
            if not lines:
                raise refusal(key, said.rpartition(f"{PLUGIN_KEY}: ")[2]) from None
            raise refusal(key, f"{file}, line {lines[-1]}: {type(error).__name__}: {said}") from None


def _plugins(given: Any, keys: list[str]) -> Iterator[tuple[str, str, Path]]:
    """Each one's key, name and file. The parameters may still have any shape."""
    if not isinstance(given, dict):
        return
    in_a_recipe = keys[:-2] in (["variants"], ["trials", "methods"]) or keys[:-1] in RELEASE_RECIPES
    in_a_recipe |= keys[:2] == ["members", "graded"] and keys[3:-1] == ["start", "recipe"]
    if in_a_recipe and PLUGIN_KEY in given:
        yield ".".join([*keys, PLUGIN_KEY]), keys[-1], Path(str(given[PLUGIN_KEY]))
    for key, value in given.items():
        yield from _plugins(value, [*keys, str(key)])


def _layers_of(encoder: EncoderSettings) -> int | None:
    """None if it takes a download to know."""
    config = Path(encoder.name, "config.json")
    if not config.is_file():
        return 12 if encoder.name in _TWELVE_LAYERS else None
    try:
        layers = json.loads(config.read_bytes())["num_hidden_layers"]
    except (ValueError, LookupError, TypeError):
        return None
    return layers if isinstance(layers, int) else None
