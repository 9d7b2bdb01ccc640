"""Rules on the sources, their labels and the keywords."""

from collections.abc import Iterable
from typing import get_args

from ohae.corpora.keywords import THESIS_PMI
from ohae.corpora.published import CORPORA
from ohae.corpora.tasks import BeepTask
from ohae.corpora.uses import AUGMENTATION, CHALLENGE, KEYWORDS, LABELLED, SENTIMENT, SUPPLEMENTARY, USES
from ohae.evaluation.suite import UNLABELLED_SETS
from ohae.pipeline.checks.refusals import refusal, require_known, require_once
from ohae.pipeline.schema import Parameters
from ohae.text.normalise import normalise
from ohae.training.mining import MINED

KLUE_POOLS = ("ugt", "formal")

_WITH_OUTPUT_LABELS = ("apeach", "curse", "kmhas", "kodoli", "kosbi")
# A set's name is a file's name, and a key beside these in the metrics.
_NOT_SETS = ("valid", "dev", "train", "note", "credits", "toxic", "groups", *UNLABELLED_SETS, *USES)
_NOT_LISTS = ("identity", "pmi", "all", "natural", "substituted")


def check_sources(parameters: Parameters) -> None:
    sources, domains = parameters.sources, list(parameters.domains)
    require_once("sources", [name for _, name, _ in sources.entries()])
    require_known("sources.published", sources.published, CORPORA)
    for block, name, use in sources.entries():
        uses = [*domains, *(USES if block in ("published", "files") else ())]
        require_known(f"sources.{block}.{name}.use", [use], uses)
        if (block, use) == ("published", SUPPLEMENTARY) and name not in _WITH_OUTPUT_LABELS:
            raise refusal(f"sources.{block}.{name}.use", f"{name} has no labels to supplement the main corpus with")

    not_sets = [*_NOT_SETS, *(f"{domain}_substituted" for domain in domains)]
    require_once("domains", domains, not_sets)
    for use in (LABELLED, *domains):
        if not sources.used_for(use):
            raise refusal("sources" if use == LABELLED else f"domains.{use}", f"no source has use: {use}")
    require_once("sources", [*domains, *sources.used_for(CHALLENGE), *sources.used_for(SUPPLEMENTARY)], not_sets)
    require_once("sources.files", sources.used_for(KEYWORDS), _NOT_LISTS)
    require_known("sample.substitute_in", parameters.sample.substitute_in, domains)
    require_known("split.supplementary", parameters.split.supplementary, supplementary_corpora(parameters))
    pools = [MINED, *sources.used_for(AUGMENTATION)]
    require_once("sources", pools)
    require_known("augment.pools", parameters.augment.pools, [*pools, *(KLUE_POOLS if "klue" in pools else ())])


def supplementary_corpora(parameters: Parameters) -> list[str]:
    """A published corpus may be named while it is left out of `sources`, so that dropping it takes one edit."""
    return [*_WITH_OUTPUT_LABELS, *(n for use in (SUPPLEMENTARY, SENTIMENT) for n in parameters.sources.used_for(use))]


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
    if not has_tasks and (parameters.ensemble.tasks or parameters.members.encoders or parameters.members.ngrams):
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
