"""The shape of params.yaml, and the ways in which the rules in `ohae.pipeline.checks` refuse a key."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

from pydantic import Field, ValidationError

from ohae.auditing.settings import AuditSettings
from ohae.corpora.keywords import KeywordSettings
from ohae.corpora.scrape.settings import ScrapeSettings
from ohae.corpora.sets.augmentation import AugmentSettings
from ohae.corpora.sets.harmless import SetSettings
from ohae.corpora.sets.restyled import RestyledSettings
from ohae.corpora.splits.comments import CommentSettings
from ohae.corpora.splits.domains import PartSettings
from ohae.corpora.splits.settings import DomainSettings
from ohae.errors import OhaeError
from ohae.evaluation.suite import EvaluationSettings
from ohae.explain.contexts import DrawSettings, SamplerSettings
from ohae.explain.settings import ExplainSettings
from ohae.metrics.intervals import BootstrapSettings
from ohae.models.settings import BoostSettings, EncoderSettings, NgramSettings
from ohae.papers.ensembles.comparisons import ComparisonSettings
from ohae.papers.ensembles.settings import EnsembleSettings
from ohae.papers.studies.settings import TrialSettings
from ohae.papers.thesis.description import DescriptionSettings
from ohae.pipeline import layout
from ohae.pipeline.compared import ComparedModel
from ohae.pipeline.params_file import misread_booleans
from ohae.pipeline.release_settings import GradedMemberSettings, ReleaseSettings
from ohae.pipeline.sources import Sources
from ohae.settings import Name, Seeds, Settings
from ohae.training.mining import MiningSettings
from ohae.training.settings import MemberSettings, TrainSettings, VariantSettings

S = TypeVar("S", bound=Settings)


class Members(Settings):
    encoders: dict[Name, MemberSettings]
    boosted: dict[Name, BoostSettings]
    ngrams: dict[Name, NgramSettings]
    graded: dict[Name, GradedMemberSettings]


class Parameters(Settings):
    note: str
    sources: Sources
    scrape: ScrapeSettings
    prepare: CommentSettings
    domains: dict[Name, DomainSettings] = Field(min_length=1)
    split: PartSettings
    keywords: KeywordSettings
    sample: SetSettings
    describe: DescriptionSettings
    mine: MiningSettings
    augment: AugmentSettings
    sampler: SamplerSettings
    contexts: DrawSettings
    encoders: dict[Name, EncoderSettings]
    launcher: str = Field(min_length=1)
    train: TrainSettings
    seeds: Seeds
    variants: dict[Name, VariantSettings] = Field(min_length=1)
    ngram: NgramSettings
    restyled: RestyledSettings
    release: ReleaseSettings
    compared: dict[Name, ComparedModel]
    evaluate: EvaluationSettings
    bootstrap: BootstrapSettings
    explain: ExplainSettings
    audit: AuditSettings
    members: Members
    ensemble: EnsembleSettings
    comparisons: ComparisonSettings
    trials: TrialSettings


def refusal(key: str, reason: str) -> OhaeError:
    return OhaeError(f"{layout.PARAMS}: {key}: {reason}")


def require_known(key: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise refusal(key, f"{name} is unknown; the choices are {', '.join(dict.fromkeys(known)) or 'none'}")


def require_once(key: str, names: Iterable[str], reserved: Collection[str] = ()) -> None:
    for name, count in Counter(list(names)).items():
        if count > 1 or name in reserved:
            raise refusal(key, f"the name {name} is {'used twice' if count > 1 else 'reserved'}")


def changed(key: str, settings: S, changes: Mapping[str, Any]) -> S:
    """`changes` is a block such as a variant's `train`, which has no type until it is laid over `settings`."""
    try:
        result = type(settings).model_validate(settings.model_dump() | dict(changes))
    except ValidationError as error:
        problem = error.errors()[0]
        reason = "it is not a parameter" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise refusal(".".join([key, *map(str, problem["loc"])]), reason.removeprefix("Value error, ")) from None
    if misread := next(misread_booleans(changes, result, [key]), ""):
        raise refusal(misread, "Input should be a number, not true or false")
    return result
