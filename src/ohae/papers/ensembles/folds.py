"""Seeded, repeated, stratified folds."""

import warnings

import numpy as np
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

from ohae.papers.ensembles.f1 import Labels, Masks


def held_out_rows(strata: Labels, folds: int, repeats: int, seed: int) -> Masks:
    """Indexed by repeat, fold and row. A set too small to stratify is split at random, into at most a fold a row."""
    folds = min(folds, len(strata))
    kind = RepeatedStratifiedKFold if np.bincount(strata).max() >= folds else RepeatedKFold
    with warnings.catch_warnings():
        # Some combinations of BEEP!'s labels are rarer than the folds, which pooling the folds allows for.
        warnings.filterwarnings("ignore", "The least populated class")
        splits = list(kind(n_splits=folds, n_repeats=repeats, random_state=seed).split(strata, strata))
    return np.array([np.isin(np.arange(len(strata)), rows) for _, rows in splits]).reshape(repeats, folds, -1)
