"""The shape of params.yaml. `ohae.pipeline.checks` holds the rules that span its blocks."""

from pydantic import Field

from ohae.ensemble.settings import EnsembleSettings
from ohae.evaluation.audit.settings import AuditSettings
from ohae.evaluation.description import DescriptionSettings
from ohae.evaluation.intervals import BootstrapSettings
from ohae.evaluation.suite import EvaluationSettings
from ohae.explain.contexts import DrawSettings, SamplerSettings
from ohae.explain.settings import ExplainSettings
from ohae.models.settings import BoostSettings, EncoderSettings, NgramSettings
from ohae.pipeline.release_settings import ReleaseSettings
from ohae.pipeline.sources import Sources
from ohae.sampling.augmentation import AugmentSettings
from ohae.sampling.comments import CommentSettings
from ohae.sampling.harmless_sets import SetSettings
from ohae.sampling.keyword_lists import KeywordSettings
from ohae.sampling.parts import PartSettings
from ohae.sampling.restyled import RestyledSettings
from ohae.sampling.settings import DomainSettings
from ohae.scrape.settings import ScrapeSettings
from ohae.settings import Name, Seeds, Settings
from ohae.training.comparisons import ComparisonSettings
from ohae.training.mining import MiningSettings
from ohae.training.settings import MemberSettings, TrainSettings, VariantSettings
from ohae.training.trials import TrialSettings


class Members(Settings):
    encoders: dict[Name, MemberSettings]
    boosted: dict[Name, BoostSettings]
    ngrams: dict[Name, NgramSettings]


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
    evaluate: EvaluationSettings
    bootstrap: BootstrapSettings
    explain: ExplainSettings
    audit: AuditSettings
    members: Members
    ensemble: EnsembleSettings
    comparisons: ComparisonSettings
    trials: TrialSettings
