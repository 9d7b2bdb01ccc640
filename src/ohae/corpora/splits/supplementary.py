"""Splitting the labelled corpora that supplement the main one, so that no held-out text is trained on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pydantic import Field

from ohae.corpora.draws import draw
from ohae.corpora.records import Record
from ohae.settings import Settings
from ohae.text.normalise import fingerprint

PARTS = ("test", "valid", "train")
"""A text that is in two parts stays in the earlier one."""


class HeldOutShares(Settings):
    valid: float = Field(default=0.1, ge=0, le=0.5)
    test: float = Field(default=0, ge=0, lt=0.5)
    """Beside any test set that the corpus was published with."""


@dataclass(frozen=True)
class Supplementary:
    parts: dict[str, list[Record]]
    counts: dict[str, Counter[str]]
    """By corpus: the rows of each part, and those dropped for being `repeated` or `held_out_elsewhere`."""


def split_supplementary(
    records: Iterable[Record], elsewhere: Iterable[Record], shares: Mapping[str, HeldOutShares], seed: int
) -> Supplementary:
    """Test sets stay whole. `train` and `valid` lose every text that is in an earlier part, or `elsewhere`."""
    drawn = defaultdict(list)
    for record in records:
        drawn[_part_of(record, shares.get(record.source, HeldOutShares()), seed)].append(record)
    taken = {fingerprint(record.text) for record in elsewhere}
    found = Supplementary({part: [] for part in PARTS}, defaultdict(Counter))
    for part in PARTS:
        met = set()
        for record in drawn[part]:
            key = fingerprint(record.text)
            dropped = part != "test" and ("held_out_elsewhere" if key in taken else "repeated" if key in met else "")
            found.counts[record.source][dropped or part] += 1
            if not dropped:
                found.parts[part].append(record)
                met.add(key)
        taken |= met
    return found


def _part_of(record: Record, shares: HeldOutShares, seed: int) -> str:
    place = draw(seed, record.source, record.document) - shares.test
    if place < 0 or record.tags.get("split") == "test":
        return "test"
    return "valid" if place < shares.valid else "train"
