"""The shape of params.yaml, and the rules that span its blocks."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Self, get_args

from pydantic import Field, NonNegativeInt, ValidationError, model_validator

from ohae.corpora.own import FileSource
from ohae.corpora.published import CORPORA
from ohae.corpora.tasks import BeepTask
from ohae.corpora.uses import AUGMENTATION, CHALLENGE, KEYWORDS, LABELLED, USES
from ohae.ensemble.settings import EnsembleSettings
from ohae.evaluation.audit.settings import AuditSettings
from ohae.evaluation.comparisons import ComparisonSettings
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
from ohae.settings import Name, Settings
from ohae.training.mining import MINED, MiningSettings
from ohae.training.mitigation import Mitigation
from ohae.training.settings import MemberSettings, TrainSettings, VariantSettings
from ohae.training.trials import NONE, PLAIN, TrialSettings, retrained

# These name other models' folders and rows.
_NOT_VARIANTS = ("constant", "ngram", "members", "ensembles", "comparisons", "release", "trials")
_NOT_SETS = ("valid", "dev", "train", "note", "credits", "restyled", *USES)
_NOT_LISTS = ("identity", "pmi", "all", "natural", "substituted")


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
    seeds: list[NonNegativeInt] = Field(min_length=1)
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

    @model_validator(mode="after")
    def _sources_fit(self) -> Self:
        _once("sources", [name for _, name, _ in self.sources.entries()])
        _known("sources.published", self.sources.published, CORPORA)
        for block, name, use in self.sources.entries():
            _known(
                f"sources.{block}.{name}.use",
                [use],
                [*self.domains, *(USES if block in ("published", "files") else ())],
            )
        for use in (LABELLED, *self.domains):
            if not self.sources.used_for(use):
                raise ValueError(f"sources: no source has use: {use}")
        _once("domains", [*self.domains, *self.sources.used_for(CHALLENGE)], _NOT_SETS)
        _once("sources.files", self.sources.used_for(KEYWORDS), _NOT_LISTS)
        _known("sample.substitute_in", self.sample.substitute_in, self.domains)
        pools = [MINED, *self.sources.used_for(AUGMENTATION)]
        _once("sources", pools)
        _known("augment.pools", self.augment.pools, [*pools, *(("ugt", "formal") if "klue" in pools else ())])
        return self

    @model_validator(mode="after")
    def _labels_agree(self) -> Self:
        labelled = self.sources.used_for(LABELLED)
        own = [self.sources.files[name] for name in labelled if name in self.sources.files]
        _known("the published sources used for labelled", set(labelled) - set(self.sources.files), ["beep"])
        if "beep" in labelled and any(file.label for file in own) and self.prepare.own_mapping != self.prepare.mapping:
            raise ValueError(
                "to join your labels with BEEP!, set prepare.own_mapping and prepare.mapping both to targeted "
                "(hate is aimed at a group) or both to toxic (any abuse), whichever your labels mean"
            )
        has_tasks = "beep" in labelled or any(_has_every_task(file) for file in own)
        if not has_tasks and (self.ensemble.tasks or self.members.encoders or self.members.ngrams):
            raise ValueError("members and ensemble.tasks need BEEP!'s three labels: `ohae preset own` drops them")
        return self

    @model_validator(mode="after")
    def _variants_fit(self) -> Self:
        _once("seeds", map(str, self.seeds))
        _once("variants", self.variants, _NOT_VARIANTS)
        _known("train.encoder", [self.train.encoder], self.encoders)
        for name, variant in self.variants.items():
            self.check_variant(f"variants.{name}", variant)
        return self

    def check_variant(self, key: str, variant: VariantSettings) -> None:
        try:
            training = variant.training(self.train)
        except ValidationError as error:
            problem = error.errors()[0]
            raise ValueError(f"{key}.train.{'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None
        _known(f"{key}.train.encoder", [training.encoder], self.encoders)
        _known(f"{key}.augment", variant.augment, self.augment.pools)
        lists = ["identity", "pmi", *self.sources.used_for(KEYWORDS)]
        for name, mitigation in variant.mitigations.items():
            if keywords := getattr(mitigation, "keywords", None):
                _known(f"{key}.{name}.keywords", [keywords], lists)
            if training.frozen and type(mitigation).penalty is not Mitigation.penalty:
                raise ValueError(f"{key}.{name} needs train.frozen: false")

    def check_trials(self) -> None:
        trials = self.trials
        for key, names, needed in (
            ("variants", self.variants, "baseline"),
            ("trials.methods", trials.methods, PLAIN),
            ("trials.left_out.domains", trials.left_out.domains, NONE),
        ):
            if needed not in names:
                raise ValueError(f"{key} needs {needed}, with which the trials are compared")
        _known("trials.released", [trials.released], self.variants)
        _known("trials.amounts.pools", trials.amounts.pools, self.augment.pools)
        _known("trials.left_out.domains", trials.left_out.domains, [NONE, *self.domains])
        _once("trials.seeds", map(str, [*self.seeds, *trials.seeds]))
        self.check_variant(
            "trials.left_out", trials.left_out.recipe(self.variants[trials.released], NONE, trials.train)
        )
        for name, method in trials.methods.items():
            self.check_variant(f"trials.methods.{name}", retrained(method, trials.train | method.train))

    @model_validator(mode="after")
    def _members_fit(self) -> Self:
        members = self.members
        _once("members", [*members.encoders, *members.boosted, *members.ngrams])
        tasks = {name: member.tasks for name, member in members.encoders.items()}
        for name, member in members.encoders.items():
            _known(f"members.encoders.{name}.encoder", [member.encoder], self.encoders)
        for name, boosted in members.boosted.items():
            _known(f"members.boosted.{name}.member", [boosted.member], members.encoders)
            tasks[name] = tasks[boosted.member]
        tasks |= dict.fromkeys(members.ngrams, get_args(BeepTask))
        for task, ensemble in self.ensemble.tasks.items():
            _known(f"ensemble.tasks.{task}.members", ensemble.members, [name for name in tasks if task in tasks[name]])
        return self

    @model_validator(mode="after")
    def _comparisons_fit(self) -> Self:
        for name in self.comparisons.rows:
            member, changes = self.comparisons.resolve(name, self.members.encoders)
            try:
                row = MemberSettings.model_validate(self.members.encoders[member].model_dump() | changes)
            except ValidationError as error:
                raise ValueError(f"comparisons.rows.{name}: {changes}: {error.errors()[0]['msg']}") from None
            _known(f"comparisons.rows.{name}.change.encoder", [row.encoder], self.encoders)
        return self


def _has_every_task(file: FileSource) -> bool:
    return set(get_args(BeepTask)) <= file.tags.keys()


def _known(key: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{key}: {name} is unknown; the choices are {', '.join(known) or 'none'}")


def _once(key: str, names: Iterable[str], reserved: Collection[str] = ()) -> None:
    for name, count in Counter(list(names)).items():
        if count > 1 or name in reserved:
            raise ValueError(f"{key}: the name {name} is {'used twice' if count > 1 else 'reserved'}")
