"""From a variant's settings to a folder of exactly what it trains on."""

import logging
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record, read_records, stream_records, write_records
from ohae.corpora.splits.domains import Seen
from ohae.corpora.uses import CHALLENGE, GRADED, SENTIMENT, SUPPLEMENTARY, UNLABELLED
from ohae.files import write_json
from ohae.outputs import HATE
from ohae.pipeline import layout
from ohae.pipeline.training_inputs import INPUTS, TrainingInputs, hash_of_files
from ohae.training.mitigation import Resources, mitigated_rows
from ohae.training.settings import TrainSettings, VariantSettings

log = logging.getLogger(__name__)


def augmentation_rows(names: Sequence[str]) -> list[Record]:
    return [row for name in names for row in stream_records(layout.augmentation_contexts(name))]


def recipe_rows(variant: VariantSettings, added: Sequence[Record], domains: Sequence[str]) -> list[Record]:
    """`added` are its rows from the augmentation sets. It sees the pools of `domains` and no others."""
    records = [*read_records(layout.TRAINING_CONTEXTS), *added]
    if variant.mitigations:
        records = mitigated_rows(records, variant.mitigations, resources(domains))
    # Only a mitigation reads these, and a change to an unused keyword list should retrain nothing.
    return [record.untagged("occurrences") for record in records]


def resources(domains: Sequence[str], without: Collection[str] = ()) -> Resources:
    """With the pools of `domains` and no others, and none of the sources in `without`."""
    corpora = {use: layout.corpus(use) for use in (SENTIMENT, UNLABELLED)}
    corpora |= {SUPPLEMENTARY: layout.supplementary("train"), GRADED: layout.GRADED}

    def is_offered(record: Record) -> bool:
        return record.source not in without and record.tags.get("domain") in (None, *domains)

    pools = {domain: layout.domain("pool", domain) for domain in domains}
    return Resources(KeywordLists.load(layout.KEYWORDS), _Unseen(pools, is_offered), _Unseen(corpora, is_offered))


class _Unseen(Mapping[str, list[Record]]):
    """Each file's rows that are not labelled elsewhere. They are read on demand, since SOC, for one, needs none."""

    def __init__(self, paths: Mapping[str, Path], is_offered: Callable[[Record], bool]) -> None:
        self._paths, self._is_offered = paths, is_offered

    def __getitem__(self, name: str) -> list[Record]:
        return list(filter(self._is_offered, _unseen(self._paths[name])))

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


@cache
def _unseen(path: Path) -> list[Record]:
    # The graded rows include the main corpus, and have lost every held-out text already.
    return [record for record in stream_records(path) if path == layout.GRADED or record not in labelled_elsewhere()]


def write_training_inputs(
    folder: Path, rows: Sequence[Record], outputs: Sequence[str], training: TrainSettings, mitigations_code: Path
) -> None:
    learnable = [name for name in outputs if name == HATE or {row.labels.get(name) for row in rows} >= {True, False}]
    if left_out := [name for name in outputs if name not in learnable]:
        log.warning("No row shows both classes of %s, so the model will lack them.", ", ".join(left_out))
    valid = read_records(layout.comments("valid"))
    if len(learnable) > 1:
        valid += stream_records(layout.supplementary("valid"))
    write_records(layout.training_rows(folder), rows)
    write_records(layout.training_rows(folder, "valid"), valid)
    inputs = TrainingInputs(
        outputs=tuple(learnable),
        encoder=hash_of_files([layout.encoder(training.encoder)]),
        mitigations=hash_of_files([mitigations_code]),
    )
    write_json(folder / INPUTS, inputs.model_dump())


@cache
def labelled_elsewhere() -> Seen:
    """Every comment of the main corpus, and every held-out row of the others."""
    paths = [layout.comments(split) for split in ("train", "valid", "dev")]
    paths += [layout.supplementary("valid"), layout.supplementary("test"), layout.corpus(CHALLENGE)]
    paths += [layout.traffic("valid"), layout.traffic("test")]
    return Seen(record for path in paths for record in stream_records(path))
