"""The stress test: the thesis's test sets, built outside a project from the pinned corpora and kept in the cache."""

import logging
import shutil
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path

from ruamel.yaml import YAML
from tqdm import tqdm

import ohae
from ohae.auditing.settings import AuditSettings
from ohae.cache import cache_folder, cached
from ohae.corpora.keywords import KeywordLists
from ohae.corpora.labels import with_grades
from ohae.corpora.published import fetch, pinned_files
from ohae.corpora.records import Record, read_records, stream_records, write_records
from ohae.corpora.review.verdicts import read_verdicts
from ohae.corpora.sets.harmless import SetSettings, draw_set
from ohae.corpora.splits.comments import CommentSettings, split_comments
from ohae.corpora.splits.domains import TRAINING_USES, PartSettings, Splitter
from ohae.corpora.splits.sentences import sentences_of
from ohae.corpora.uses import GRADED, LABELLED
from ohae.evaluation.suite import EvaluationSettings
from ohae.metrics.intervals import BootstrapSettings
from ohae.settings import Settings

log = logging.getLogger(__name__)

SETTINGS, VERDICTS = Path(__file__).with_name("stress_test.yaml"), Path(__file__).with_name("verdicts.tsv")


class StressSettings(Settings):
    corpora: dict[str, list[str]]
    """The published ones, by use."""
    domains: list[str]
    prepare: CommentSettings
    split: PartSettings
    sample: SetSettings
    evaluate: EvaluationSettings
    bootstrap: BootstrapSettings
    audit: AuditSettings


class StressSets:
    """Each step is cached apart, so new keywords repeat only the drawing."""

    def __init__(self) -> None:
        self.parameters = StressSettings(**YAML(typ="safe").load(SETTINGS))

    def dev(self) -> list[Record]:
        """The labelled comments that the pipeline reports on."""

        def build(folder: Path) -> None:
            comments = split_comments(list(self._corpus(LABELLED)), self.parameters.prepare, [])
            write_records(folder / "dev.jsonl", comments.splits["dev"])

        key = [self._pins(LABELLED), self.parameters.prepare.model_dump()]
        return read_records(cached("comments", key, build) / "dev.jsonl")

    def graded(self) -> list[Record]:
        """Ordinary comments that are held out, with model-made labels for every built-in output."""
        return with_grades(record for record in self._corpus(GRADED) if record.tags.get("split") == "test")

    def harmless(self, keywords: KeywordLists) -> dict[str, list[Record]]:
        """Each domain's set for these keywords."""
        parameters = self.parameters

        def build(folder: Path) -> None:
            held_out, verdicts = self._held_out(), read_verdicts(VERDICTS)
            log.info("Drawing the test sentences.")
            for domain in parameters.domains:
                sentences = stream_records(held_out / "test" / f"{domain}.jsonl")
                drawn = draw_set(domain, sentences, keywords.matcher(), verdicts, parameters.sample)
                write_records(folder / f"{domain}.jsonl", drawn.records)

        verdicts = VERDICTS.read_text(encoding="utf-8")
        key = [self._held_out_key(), keywords.model_dump(), parameters.sample.model_dump(), verdicts]
        sets = cached("sets", key, build)
        return {domain: read_records(sets / f"{domain}.jsonl") for domain in parameters.domains}

    def _held_out(self) -> Path:
        def build(folder: Path) -> None:
            # Read first, so that a download fails before the slow step and not after it.
            training = (record for use in TRAINING_USES for record in self._corpus(use))
            splitter = Splitter(self.parameters.split, training)
            splitter.write_parts({domain: self._sentences(domain) for domain in self.parameters.domains}, folder)
            for part in ("pool", "valid"):
                shutil.rmtree(folder / part)

        return cached("held-out", self._held_out_key(), build)

    def _held_out_key(self) -> object:
        sentences = {domain: self._pins(domain) for domain in self.parameters.domains}
        training = [self._pins(use) for use in TRAINING_USES]
        return [sentences, training, self.parameters.split.model_dump()]

    def _sentences(self, domain: str) -> Path:
        def build(folder: Path) -> None:
            log.info("Splitting the %s corpora into sentences, once, for %s.", domain, cache_folder())
            progress = tqdm(list(self._corpus(domain)), desc=domain, unit=" texts", leave=False, disable=None)
            write_records(folder / "sentences.jsonl", sentences_of(progress))

        return cached(f"sentences-{domain}", self._pins(domain), build) / "sentences.jsonl"

    def _corpus(self, use: str) -> Iterator[Record]:
        for name in self.parameters.corpora.get(use, ()):
            log.info("Fetching %s.", name)
            yield from fetch(name, cache_folder() / "downloads", complete=False)

    def _pins(self, use: str) -> object:
        """Another release of ohae may read or split the same files differently."""
        names = self.parameters.corpora.get(use, ())
        return ohae.__version__, {name: list(map(astuple, pinned_files(name, complete=False))) for name in names}
