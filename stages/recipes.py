"""From a variant's settings to the rows that it trains on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from common import params
from ohae.corpora.records import Record, read_records, stream_records
from ohae.corpora.uses import SENTIMENT, UNLABELLED
from ohae.sampling.keyword_lists import KeywordLists
from ohae.sampling.parts import Seen
from ohae.training.mitigation import Material
from ohae.training.settings import VariantSettings


def recipe_rows(variant: VariantSettings, added: Sequence[Record], domains: Sequence[str]) -> list[Record]:
    """`added` are its rows from the augmentation pools. It sees the pools of `domains` and no others."""
    records = [*read_records(Path("data/contexts/train.jsonl")), *added]
    if variant.mitigations:
        material = _material(domains)
        for name, mitigation in variant.mitigations.items():
            records = mitigation.rows(records, material, np.random.default_rng(list(name.encode())))
    # Only a mitigation reads these, and a change to an unused keyword list should retrain nothing.
    return [Record(r.source, r.document, r.text, _without(r.tags, "occurrences")) for r in records]


def pool_rows(pool: str) -> list[Record]:
    return read_records(Path(f"data/contexts/augment/{pool}.jsonl"))


def domain_names() -> list[str]:
    return list(params("domains", dict[str, object]))


def _material(domains: Sequence[str]) -> Material:
    labelled = Seen(
        r for part in ("train", "valid", "dev") for r in stream_records(Path(f"data/comments/{part}.jsonl"))
    )

    def unseen(name: str) -> list[Record]:
        return [record for record in stream_records(Path(f"data/{name}.jsonl")) if record not in labelled]

    return Material(
        KeywordLists.load(Path("data/keywords.json")),
        {domain: unseen(f"domains/pool/{domain}") for domain in domains},
        {use: unseen(f"corpus/{use}") for use in (SENTIMENT, UNLABELLED)},
    )


def _without(tags: dict[str, object], name: str) -> dict[str, object]:
    return {key: value for key, value in tags.items() if key != name}
