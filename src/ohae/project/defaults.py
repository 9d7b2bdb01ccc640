"""The blocks of the packaged params.yaml that an audit uses."""

from pathlib import Path
from typing import Self

from pydantic import ConfigDict
from ruamel.yaml import YAML

from ohae.corpora.published import PublishedSource
from ohae.evaluation.audit.settings import AuditSettings
from ohae.evaluation.intervals import BootstrapSettings
from ohae.evaluation.suite import EvaluationSettings
from ohae.sampling.comments import CommentSettings
from ohae.sampling.documents import DomainSettings
from ohae.sampling.harmless_sets import SetSettings
from ohae.sampling.keyword_lists import KeywordSettings
from ohae.sampling.parts import PartSettings
from ohae.settings import Name, Settings


class Defaults(Settings):
    model_config = ConfigDict(extra="ignore")

    published: dict[Name, PublishedSource]
    prepare: CommentSettings
    domains: dict[Name, DomainSettings]
    split: PartSettings
    keywords: KeywordSettings
    sample: SetSettings
    evaluate: EvaluationSettings
    bootstrap: BootstrapSettings
    audit: AuditSettings
    verdicts: Path

    @classmethod
    def load(cls, template: Path) -> Self:
        params = YAML(typ="safe").load(template / "params.yaml")
        return cls(**params, published=params["sources"]["published"], verdicts=template / "data/verdicts.tsv")
