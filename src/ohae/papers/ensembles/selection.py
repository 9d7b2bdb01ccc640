"""Choosing among the methods by cross-validation inside valid."""

import warnings
from collections.abc import Collection, Sequence
from itertools import groupby
from pathlib import Path
from typing import Self, get_args

import numpy as np
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES, BeepTask, class_indices
from ohae.errors import OhaeError
from ohae.files import read_json, write_json
from ohae.models.combined import Combination, MemberLogits
from ohae.papers.ensembles.fitting import SHRUNK, Fits, MethodFitter
from ohae.papers.ensembles.scores import Labels, Masks, first_best, macro_f1, require_known, require_task
from ohae.papers.ensembles.settings import EnsembleSettings
from ohae.settings import Settings

GRADED = "graded_"
"""Starts the name of a method that may use the members that learnt from graded labels, which the paper had not."""


class FittedMethod(Settings):
    combination: Combination
    """Fitted on all of valid."""
    valid: float
    cross_validated: float
    shrinkage: float | None = None
    """For the method `shrunk`: how far its weights were moved toward equal ones."""


class Selection(Settings):
    task: str
    members: list[str]
    methods: dict[str, FittedMethod]
    """In order of preference, which settles a tie."""

    @property
    def selected(self) -> str:
        return self._preferred(list(self.methods))

    @property
    def best_member(self) -> str:
        return self.methods["best_single"].combination.members[0]

    @property
    def headline(self) -> dict[str, str]:
        """The method behind each headline figure."""
        families = groupby(self.methods, key=lambda name: name.removesuffix("_hand_set").removesuffix("_computed"))
        return {family: self._preferred(list(forms)) for family, forms in families} | {"selected": self.selected}

    @property
    def searched_weights(self) -> dict[str, float]:
        """Of the search among all the members."""
        return self.methods.get(f"{GRADED}weighted", self.methods["weighted"]).combination.weights

    def _preferred(self, names: Sequence[str]) -> str:
        return names[first_best([self.methods[name].cross_validated for name in names])]

    def metrics(self) -> dict[str, object]:
        """Macro-F1 on valid and cross-validated inside it, with the choices made from them."""
        methods = {key: self.methods[name] for key, name in self.headline.items()} | self.methods
        return {key: methods[key].valid for key in self.headline} | {
            "cross_validated": {key: method.cross_validated for key, method in methods.items()},
            "best_member": self.best_member,
            "selected_method": self.selected,
        }

    def save(self, path: Path) -> None:
        write_json(path, self.model_dump())

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate(read_json(path))


def held_out_rows(strata: Labels, folds: int, repeats: int, seed: int) -> Masks:
    """Indexed by repeat, fold and row. A set too small to stratify is split at random, into at most a fold a row."""
    folds = min(folds, len(strata))
    kind = RepeatedStratifiedKFold if np.bincount(strata).max() >= folds else RepeatedKFold
    with warnings.catch_warnings():
        # Some combinations of BEEP!'s labels are rarer than the folds, which pooling the folds allows for.
        warnings.filterwarnings("ignore", "The least populated class")
        splits = list(kind(n_splits=folds, n_repeats=repeats, random_state=seed).split(strata, strata))
    return np.array([np.isin(np.arange(len(strata)), rows) for _, rows in splits]).reshape(repeats, folds, -1)


def select_ensemble(
    task: str,
    settings: EnsembleSettings,
    train: Sequence[Record],
    valid: Sequence[Record],
    logits: MemberLogits,
    graded: Collection[str] = (),
) -> Selection:
    """Fit every method as the paper did, and again with the `graded` members. `logits` are on `valid`."""
    with_all = _select(task, settings, train, valid, logits)
    if not (alone := settings.without(graded, task)):
        return with_all
    further = {GRADED + name: method for name, method in with_all.methods.items()}
    return with_all.model_copy(update={"methods": _select(task, alone, train, valid, logits).methods | further})


def _select(
    task: str, settings: EnsembleSettings, train: Sequence[Record], valid: Sequence[Record], logits: MemberLogits
) -> Selection:
    """The task is fitted after those that inform it."""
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
