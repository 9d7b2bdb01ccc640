"""The shape of params.yaml. `ohae.pipeline.checks` holds the rules that span its blocks."""

from pydantic import Field

from ohae.auditing.settings import AuditSettings
from ohae.corpora.keywords import KeywordSettings
from ohae.corpora.scrape.settings import ScrapeSettings
from ohae.corpora.sets.augmentation import AugmentSettings
from ohae.corpora.sets.harmless import SetSettings
from ohae.corpora.sets.restyled import RestyledSettings
from ohae.corpora.splits.comments import CommentSettings
from ohae.corpora.splits.domains import PartSettings
from ohae.corpora.splits.settings import DomainSettings
from ohae.evaluation.suite import EvaluationSettings
from ohae.explain.contexts import DrawSettings, SamplerSettings
from ohae.explain.settings import ExplainSettings
from ohae.metrics.intervals import BootstrapSettings
from ohae.models.settings import BoostSettings, EncoderSettings, NgramSettings
from ohae.papers.ensembles.comparisons import ComparisonSettings
from ohae.papers.ensembles.settings import EnsembleSettings
from ohae.papers.studies.settings import TrialSettings
from ohae.papers.thesis.description import DescriptionSettings
from ohae.pipeline.release_settings import ReleaseSettings
from ohae.pipeline.sources import Sources
from ohae.settings import Name, Seeds, Settings
from ohae.training.mining import MiningSettings
from ohae.training.settings import MemberSettings, TrainSettings, VariantSettings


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
