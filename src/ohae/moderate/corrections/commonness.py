"""How common each hashed n-gram is in Korean comments, which tells a site's own words from everyone's.

The table holds rounded counts and no text. After a change to the n-grams, make it again from the pipeline's rows:

    python -m ohae.moderate.corrections.commonness data/{comments,supplementary,traffic}/train.jsonl
"""

import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ohae.corpora import written
from ohae.corpora.records import read_records
from ohae.models.corrected import BUCKETS, ngrams_of
from ohae.models.hashed.network import Singles
from ohae.models.passages.reading import in_chunks, windows_of

_TABLE = Path(__file__).with_suffix(".npz")
_TEXTS = 100_000
_CHARACTERS_AT_ONCE = 500_000


def commonness(buckets: NDArray[np.int32]) -> Singles:
    """How often each occurs in a text, on average."""
    with np.load(_TABLE) as table:
        rates: Singles = (np.exp2(table["levels"][buckets], dtype=np.float32) - 1) / _TEXTS
    return rates


def _write_table(texts: Sequence[str]) -> None:
    counts = np.zeros(BUCKETS)
    for passages in in_chunks(chain.from_iterable(map(windows_of, texts)), _CHARACTERS_AT_ONCE):
        ngrams = ngrams_of(passages.features)
        counts += np.bincount(np.append(ngrams[:-1], ngrams[-1, passages.features.starts]), minlength=BUCKETS)
    # Most n-grams occur once. They say little, and would double the file.
    levels = np.log2(1 + counts * (counts > 1) * _TEXTS / len(texts))
    np.savez_compressed(_TABLE, levels=levels.round().astype(np.uint8))


if __name__ == "__main__":
    _write_table([row.text for row in chain(written.sentences(), *map(read_records, map(Path, sys.argv[1:])))])
