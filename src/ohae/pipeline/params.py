"""The blocks of params.yaml, each with its type. A stage depends only on the blocks here that it uses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ohae.pipeline.params_file import Block, Entries

if TYPE_CHECKING:
    from ohae.corpora.own import FileSource
    from ohae.corpora.published import PublishedSource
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
    from ohae.scrape.settings import SavedPages, ScrapeSettings, Site
    from ohae.settings import Seeds
    from ohae.training.comparisons import ComparisonSettings
    from ohae.training.mining import MiningSettings
    from ohae.training.settings import MemberSettings, TrainSettings, VariantSettings
    from ohae.training.trials import TrialSettings

SOURCES: Block[Sources] = Block("sources", "ohae.pipeline.sources:Sources")
PUBLISHED: Entries[PublishedSource] = Entries("sources.published", "ohae.corpora.published:PublishedSource")
FILES: Entries[FileSource] = Entries("sources.files", "ohae.corpora.own:FileSource")
SITES: Entries[Site] = Entries("sources.sites", "ohae.scrape.settings:Site")
PAGES: Entries[SavedPages] = Entries("sources.pages", "ohae.scrape.settings:SavedPages")
SCRAPE: Block[ScrapeSettings] = Block("scrape", "ohae.scrape.settings:ScrapeSettings")
PREPARE: Block[CommentSettings] = Block("prepare", "ohae.sampling.comments:CommentSettings")
DOMAINS: Entries[DomainSettings] = Entries("domains", "ohae.sampling.settings:DomainSettings")
SPLIT: Block[PartSettings] = Block("split", "ohae.sampling.parts:PartSettings")
KEYWORDS: Block[KeywordSettings] = Block("keywords", "ohae.sampling.keyword_lists:KeywordSettings")
HARMLESS_SETS: Block[SetSettings] = Block("sample", "ohae.sampling.harmless_sets:SetSettings")
DESCRIBE: Block[DescriptionSettings] = Block("describe", "ohae.evaluation.description:DescriptionSettings")
MINE: Block[MiningSettings] = Block("mine", "ohae.training.mining:MiningSettings")
AUGMENT: Block[AugmentSettings] = Block("augment", "ohae.sampling.augmentation:AugmentSettings")
SAMPLER: Block[SamplerSettings] = Block("sampler", "ohae.explain.contexts:SamplerSettings")
CONTEXTS: Block[DrawSettings] = Block("contexts", "ohae.explain.contexts:DrawSettings")
ENCODERS: Entries[EncoderSettings] = Entries("encoders", "ohae.models.settings:EncoderSettings")
TRAIN: Block[TrainSettings] = Block("train", "ohae.training.settings:TrainSettings")
SEEDS: Block[Seeds] = Block("seeds", "ohae.settings:Seeds")
VARIANTS: Entries[VariantSettings] = Entries("variants", "ohae.training.settings:VariantSettings")
NGRAM: Block[NgramSettings] = Block("ngram", "ohae.models.settings:NgramSettings")
RESTYLED: Block[RestyledSettings] = Block("restyled", "ohae.sampling.restyled:RestyledSettings")
RELEASE: Block[ReleaseSettings] = Block("release", "ohae.pipeline.release_settings:ReleaseSettings")
EVALUATE: Block[EvaluationSettings] = Block("evaluate", "ohae.evaluation.suite:EvaluationSettings")
BOOTSTRAP: Block[BootstrapSettings] = Block("bootstrap", "ohae.evaluation.intervals:BootstrapSettings")
EXPLAIN: Block[ExplainSettings] = Block("explain", "ohae.explain.settings:ExplainSettings")
AUDIT: Block[AuditSettings] = Block("audit", "ohae.evaluation.audit.settings:AuditSettings")
ENCODER_MEMBERS: Entries[MemberSettings] = Entries("members.encoders", "ohae.training.settings:MemberSettings")
BOOSTED_MEMBERS: Entries[BoostSettings] = Entries("members.boosted", "ohae.models.settings:BoostSettings")
NGRAM_MEMBERS: Entries[NgramSettings] = Entries("members.ngrams", "ohae.models.settings:NgramSettings")
ENSEMBLE: Block[EnsembleSettings] = Block("ensemble", "ohae.ensemble.settings:EnsembleSettings")
COMPARISONS: Block[ComparisonSettings] = Block("comparisons", "ohae.training.comparisons:ComparisonSettings")
TRIALS: Block[TrialSettings] = Block("trials", "ohae.training.trials:TrialSettings")
