"""The blocks of params.yaml, each with its type. A stage depends only on the blocks here that it uses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ohae.pipeline.params_file import Block, Entries

if TYPE_CHECKING:
    from ohae.auditing.settings import AuditSettings
    from ohae.corpora.keywords import KeywordSettings
    from ohae.corpora.own import FileSource
    from ohae.corpora.published import PublishedSource
    from ohae.corpora.scrape.settings import SavedPages, ScrapeSettings, Site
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
    from ohae.pipeline.compared import ComparedModel
    from ohae.pipeline.release_settings import GradedMemberSettings, PackagedSettings, ReleaseSettings
    from ohae.pipeline.sources import Sources
    from ohae.settings import Seeds
    from ohae.training.mining import MiningSettings
    from ohae.training.settings import MemberSettings, TrainSettings, VariantSettings

SOURCES: Block[Sources] = Block("sources", "ohae.pipeline.sources:Sources")
PUBLISHED: Entries[PublishedSource] = Entries("sources.published", "ohae.corpora.published:PublishedSource")
FILES: Entries[FileSource] = Entries("sources.files", "ohae.corpora.own:FileSource")
SITES: Entries[Site] = Entries("sources.sites", "ohae.corpora.scrape.settings:Site")
PAGES: Entries[SavedPages] = Entries("sources.pages", "ohae.corpora.scrape.settings:SavedPages")
SCRAPE: Block[ScrapeSettings] = Block("scrape", "ohae.corpora.scrape.settings:ScrapeSettings")
PREPARE: Block[CommentSettings] = Block("prepare", "ohae.corpora.splits.comments:CommentSettings")
DOMAINS: Entries[DomainSettings] = Entries("domains", "ohae.corpora.splits.settings:DomainSettings")
SPLIT: Block[PartSettings] = Block("split", "ohae.corpora.splits.domains:PartSettings")
KEYWORDS: Block[KeywordSettings] = Block("keywords", "ohae.corpora.keywords:KeywordSettings")
HARMLESS_SETS: Block[SetSettings] = Block("sample", "ohae.corpora.sets.harmless:SetSettings")
DESCRIBE: Block[DescriptionSettings] = Block("describe", "ohae.papers.thesis.description:DescriptionSettings")
MINE: Block[MiningSettings] = Block("mine", "ohae.training.mining:MiningSettings")
AUGMENT: Block[AugmentSettings] = Block("augment", "ohae.corpora.sets.augmentation:AugmentSettings")
SAMPLER: Block[SamplerSettings] = Block("sampler", "ohae.explain.contexts:SamplerSettings")
CONTEXTS: Block[DrawSettings] = Block("contexts", "ohae.explain.contexts:DrawSettings")
ENCODERS: Entries[EncoderSettings] = Entries("encoders", "ohae.models.settings:EncoderSettings")
TRAIN: Block[TrainSettings] = Block("train", "ohae.training.settings:TrainSettings")
SEEDS: Block[Seeds] = Block("seeds", "ohae.settings:Seeds")
VARIANTS: Entries[VariantSettings] = Entries("variants", "ohae.training.settings:VariantSettings")
NGRAM: Block[NgramSettings] = Block("ngram", "ohae.models.settings:NgramSettings")
RESTYLED: Block[RestyledSettings] = Block("restyled", "ohae.corpora.sets.restyled:RestyledSettings")
RELEASE: Block[ReleaseSettings] = Block("release", "ohae.pipeline.release_settings:ReleaseSettings")
PACKAGED: Block[PackagedSettings] = Block("release.packaged", "ohae.pipeline.release_settings:PackagedSettings")
COMPARED: Entries[ComparedModel] = Entries("compared", "ohae.pipeline.compared:ComparedModel")
EVALUATE: Block[EvaluationSettings] = Block("evaluate", "ohae.evaluation.suite:EvaluationSettings")
BOOTSTRAP: Block[BootstrapSettings] = Block("bootstrap", "ohae.metrics.intervals:BootstrapSettings")
EXPLAIN: Block[ExplainSettings] = Block("explain", "ohae.explain.settings:ExplainSettings")
AUDIT: Block[AuditSettings] = Block("audit", "ohae.auditing.settings:AuditSettings")
ENCODER_MEMBERS: Entries[MemberSettings] = Entries("members.encoders", "ohae.training.settings:MemberSettings")
BOOSTED_MEMBERS: Entries[BoostSettings] = Entries("members.boosted", "ohae.models.settings:BoostSettings")
NGRAM_MEMBERS: Entries[NgramSettings] = Entries("members.ngrams", "ohae.models.settings:NgramSettings")
GRADED_MEMBERS: Entries[GradedMemberSettings] = Entries(
    "members.graded", "ohae.pipeline.release_settings:GradedMemberSettings"
)
ENSEMBLE: Block[EnsembleSettings] = Block("ensemble", "ohae.papers.ensembles.settings:EnsembleSettings")
COMPARISONS: Block[ComparisonSettings] = Block("comparisons", "ohae.papers.ensembles.comparisons:ComparisonSettings")
TRIALS: Block[TrialSettings] = Block("trials", "ohae.papers.studies.settings:TrialSettings")
