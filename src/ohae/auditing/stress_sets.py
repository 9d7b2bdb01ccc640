"""The pipeline's test sets, built outside a project from the pinned corpora and kept in the user's cache."""

import logging
import shutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple
from functools import cache
from pathlib import Path

from tqdm import tqdm

from ohae.cache import cache_folder, cached
from ohae.corpora.keywords import THESIS_PMI, KeywordLists, computed_keywords, rank_by_pmi
from ohae.corpora.published import fetch, pinned_files
from ohae.corpora.records import Record, read_records, stream_records, write_records
from ohae.corpora.review.verdicts import read_verdicts
from ohae.corpora.sets.harmless import draw_set
from ohae.corpora.splits.comments import split_comments
from ohae.corpora.splits.domains import TRAINING_USES, Splitter
from ohae.corpora.splits.sentences import capped_documents, sentences_of
from ohae.corpora.splits.supplementary import split_supplementary
from ohae.corpora.uses import CHALLENGE, LABELLED, SENTIMENT, SUPPLEMENTARY
from ohae.errors import OhaeError
from ohae.pipeline import layout
from ohae.pipeline.fingerprints import file_hashes, fingerprint
from ohae.pipeline.params_file import validated
from ohae.pipeline.schema import Parameters

log = logging.getLogger(__name__)

# The other blocks may name files of the project that the template came from, so they are not read.
_BLOCKS = ("sources", "prepare", "domains", "split", "keywords", "sample", "evaluate", "bootstrap", "audit")
# Splitting into sentences takes minutes, so its key names only the code that it runs.
_SPLITTING = ("ohae.corpora.published", "ohae.corpora.splits.sentences")
_DRAWING = (*_SPLITTING, "ohae.corpora.splits.comments", "ohae.corpora.splits.domains", "ohae.corpora.sets.harmless")


class StressSets:
    """Each step is cached apart, so new keywords or verdicts repeat only the drawing."""

    def __init__(self, template: Path) -> None:
        """`template` is the folder of the params.yaml and the verdicts to draw by."""
        blocks = {name: validated(Parameters.model_fields[name].annotation, [name], template) for name in _BLOCKS}
        self.parameters = Parameters.model_construct(**blocks)
        self._verdicts = template / layout.VERDICTS

    def dev(self) -> list[Record]:
        """The labelled comments that the pipeline reports on."""
        return read_records(self._comments("dev"))

    def keywords(self) -> KeywordLists:
        """Needs no download unless the PMI list is computed."""
        settings, pmi = self.parameters.keywords, THESIS_PMI
        if settings.pmi.use == "computed":
            ranking = rank_by_pmi(read_records(self._comments("train")), settings.pmi.smoothing)
            pmi = computed_keywords(ranking, settings.pmi)
        return KeywordLists.of(settings, pmi)

    def harmless(self, keywords: KeywordLists) -> dict[str, list[Record]]:
        """Each domain's set for these keywords."""
        parameters = self.parameters

        def build(folder: Path) -> None:
            held_out, verdicts = self._held_out(), read_verdicts(self._verdicts)
            log.info("Drawing the test sentences.")
            for domain in parameters.domains:
                sentences = stream_records(held_out / "test" / f"{domain}.jsonl")
                drawn = draw_set(domain, sentences, keywords.matcher(), verdicts, parameters.sample)
                write_records(folder / f"{domain}.jsonl", drawn.records)

        verdicts = file_hashes([self._verdicts], self._verdicts.parent)
        key = [self._held_out_key(), keywords.model_dump(), parameters.sample.model_dump(), verdicts]
        sets = cached("sets", key, build)
        return {domain: read_records(sets / f"{domain}.jsonl") for domain in parameters.domains}

    def _comments(self, split: str) -> Path:
        # Only `train` loses the texts that other corpora report on, so `dev` needs none of those corpora.
        uses = (LABELLED, SUPPLEMENTARY, SENTIMENT, CHALLENGE) if split == "train" else (LABELLED,)
        prepare, parts = self.parameters.prepare, self.parameters.split

        def build(folder: Path) -> None:
            corpora = defaultdict(list, {use: list(self._corpus(use)) for use in uses})
            further = split_supplementary(
                corpora[SUPPLEMENTARY] + corpora[SENTIMENT], (), parts.supplementary, parts.seed
            )
            comments = split_comments(corpora[LABELLED], prepare, further.parts["test"] + corpora[CHALLENGE])
            write_records(folder / "comments.jsonl", comments.splits[split])

        self._require(LABELLED)
        key = [list(map(self._pins, uses)), prepare.model_dump(), parts.model_dump(), _code(_DRAWING)]
        return cached(f"comments-{split}", key, build) / "comments.jsonl"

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
        sentences = {domain: self._sentences_key(domain) for domain in self.parameters.domains}
        training = [self._pins(use) for use in TRAINING_USES]
        return [sentences, training, self.parameters.split.model_dump(), _code(_DRAWING)]

    def _sentences(self, domain: str) -> Path:
        def build(folder: Path) -> None:
            log.info("Splitting the %s corpora into sentences, once, for %s.", domain, cache_folder())
            records = list(self._corpus(domain))
            kept = capped_documents(records, self.parameters.domains[domain].max_documents)
            records = [record for record in records if (record.source, record.document) in kept]
            progress = tqdm(records, desc=domain, unit=" texts", leave=False, disable=None)
            write_records(folder / "sentences.jsonl", sentences_of(progress))

        return cached(f"sentences-{domain}", self._sentences_key(domain), build) / "sentences.jsonl"

    def _sentences_key(self, domain: str) -> object:
        self._require(domain)
        return [self._pins(domain), self.parameters.domains[domain].model_dump(), _code(_SPLITTING)]

    def _corpus(self, use: str) -> Iterator[Record]:
        for name in self._names(use):
            log.info("Fetching %s.", name)
            yield from fetch(name, cache_folder() / "downloads", self.parameters.sources.published[name].complete)

    def _pins(self, use: str) -> object:
        published = self.parameters.sources.published
        return {name: list(map(astuple, pinned_files(name, published[name].complete))) for name in self._names(use)}

    def _names(self, use: str) -> list[str]:
        return sorted(name for name, source in self.parameters.sources.published.items() if source.use == use)

    def _require(self, use: str) -> None:
        if not self._names(use):
            raise OhaeError(f"ohae's own params.yaml has no published source for {use}: run `ohae preset cpu` there")


@cache
def _code(modules: tuple[str, ...]) -> object:
    return sorted(fingerprint([], modules).items())
