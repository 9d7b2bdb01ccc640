"""The sets that two-class models are judged on, and a model's stored margins on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from common import params
from ohae.corpora.records import read_records
from ohae.evaluation.intervals import BootstrapSettings
from ohae.evaluation.suite import RESTYLED, EvaluationSettings, Margins, Suite
from ohae.models.scores import Scores
from ohae.sampling.keyword_lists import KeywordLists


@dataclass(frozen=True)
class Judging:
    suite: Suite
    files: Mapping[str, str]

    def margins(self, folder: str, cut: float = 0.0) -> Margins:
        """`cut` is the margin from which the model flags a text."""
        return {
            name: sample.margins(Scores.load(Path(folder, f"{self.files[name]}.json")), folder) - cut
            for name, sample in self.suite.samples.items()
        }

    def seeds_of(self, variant: str) -> list[Margins]:
        return [self.margins(f"data/logits/variants/{variant}/{seed}") for seed in params("seeds", list[int])]


def judging(reference: Literal["valid", "dev"], domains: Sequence[str] | None = None) -> Judging:
    """Choices rest on valid and the domains' valid sets. Reports rest on dev, the test sets and the challenge sets."""
    part, every = "valid" if reference == "valid" else "test", list(params("domains", dict[str, object]))
    domains = every if domains is None else domains
    restyled = read_records(Path(f"data/sets/restyled/{reference}.jsonl"))
    if len(domains) < len(every):  # That style holds sentences of every domain.
        restyled = [record for record in restyled if record.tags["style"] != "inside"]
    challenges = sorted(path.stem for path in Path("data/challenge").iterdir()) if reference == "dev" else []
    labelled = {reference: read_records(Path(f"data/comments/{reference}.jsonl"))}
    suite = Suite.of(
        labelled | {name: read_records(Path(f"data/challenge/{name}.jsonl")) for name in challenges},
        {domain: read_records(Path(f"data/sets/{part}/{domain}.jsonl")) for domain in domains},
        KeywordLists.load(Path("data/keywords.json")),
        params("evaluate", EvaluationSettings),
        params("bootstrap", BootstrapSettings),
        restyled,
    )
    files = {name: f"challenge/{name}" for name in challenges} | {domain: f"{part}/{domain}" for domain in domains}
    return Judging(suite, files | {reference: reference, RESTYLED: f"restyled/{reference}"})
