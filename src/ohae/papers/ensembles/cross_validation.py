"""Choosing between the methods by cross-validation inside valid."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES, BeepTask, class_indices
from ohae.errors import OhaeError
from ohae.models.combined import MemberLogits
from ohae.papers.ensembles.f1 import Labels, Masks, first_best, macro_f1
from ohae.papers.ensembles.folds import held_out_rows
from ohae.papers.ensembles.members import require_known, require_task
from ohae.papers.ensembles.methods import SHRUNK, Fits, MethodFitter
from ohae.papers.ensembles.selection import FittedMethod, Selection
from ohae.papers.ensembles.settings import EnsembleSettings


def select_ensemble(
    task: str, settings: EnsembleSettings, train: Sequence[Record], valid: Sequence[Record], logits: MemberLogits
) -> Selection:
    """Fit every method for the task, after those of the tasks that inform it. `logits` are on `valid`."""
    if len(valid) < 2:
        rows = "only one row" if valid else "no rows"
        raise OhaeError(f"valid has {rows} with all three labels, so no ensemble can be fitted")
    chain = settings.chain(task)
    for link in chain:
        require_known(settings.of(link).members, logits)
        require_task(logits, settings.of(link).members, link)

    # All tasks share the folds, so a held-out row's informant was fitted without that row too.
    held_out = held_out_rows(_strata(valid), settings.folds, settings.repeats, settings.seed)
    subsets = np.vstack([np.ones(len(valid), dtype=np.bool_), ~held_out.reshape(-1, len(valid))])
    informants: Fits = []
    for link in chain:
        labels = class_indices(valid, link)
        fitter = MethodFitter(link, settings, logits, labels, subsets)
        fits = fitter.fit_all(train, informants)
        methods = {name: _assess(fitted, logits, labels, held_out) for name, fitted in fits.items()}
        if settings.shrinkages and settings.of(link).weights is None:
            strongest_first = sorted(settings.shrinkages, reverse=True)
            candidates = [fitter.shrunk(fits["weighted"], shrinkage) for shrinkage in strongest_first]
            assessed = [_assess(candidate, logits, labels, held_out) for candidate in candidates]
            best = first_best([method.cross_validated for method in assessed])
            fits[SHRUNK] = candidates[best]
            methods[SHRUNK] = assessed[best].model_copy(update={"shrinkage": strongest_first[best]})
        selection = Selection(task=link, members=settings.of(link).members, methods=methods)
        informants = fits[selection.selected]
    return selection


def _strata(records: Sequence[Record]) -> Labels:
    tasks = get_args(BeepTask)
    labels = [class_indices(records, task) for task in tasks]
    return np.asarray(np.ravel_multi_index(labels, [len(CLASSES[task]) for task in tasks]), dtype=np.int64)


def _assess(fits: Fits, logits: MemberLogits, labels: Labels, held_out: Masks) -> FittedMethod:
    """Each repeat's held-out predictions are pooled: one fold is too small to hold every class."""
    whole, *by_fold = fits
    classes = len(CLASSES[whole.task])
    predictions = np.array([fit.predict(logits) for fit in by_fold]).reshape(held_out.shape)
    pooled = (predictions * held_out).sum(axis=1)
    return FittedMethod(
        combination=whole,
        valid=macro_f1(labels, whole.predict(logits), classes),
        cross_validated=float(np.mean([macro_f1(labels, predicted, classes) for predicted in pooled])),
    )
