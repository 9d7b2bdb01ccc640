"""Seeded, repeated, stratified folds."""

import numpy as np

from ohae.ensemble.f1 import Labels, Masks


def held_out_rows(strata: Labels, folds: int, repeats: int, seed: int) -> Masks:
    """Indexed by repeat, fold and row. Rows are dealt out like cards, so a stratum may be smaller than `folds`."""
    rng = np.random.default_rng(seed)
    fold_of = np.empty((repeats, len(strata)), dtype=np.int64)
    for repeat in fold_of:
        repeat[np.lexsort((rng.permutation(len(strata)), strata))] = np.arange(len(strata)) % folds
    held_out: Masks = fold_of[:, None] == np.arange(folds)[:, None]
    return held_out
