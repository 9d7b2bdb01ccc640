"""Everything that is reported about one task's ensembles, ready to be tabled or drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, get_args

import numpy as np

from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES, BeepTask, class_indices
from ohae.metrics.intervals import BootstrapSettings
from ohae.models.combined import member_scores
from ohae.models.protocol import Floats
from ohae.papers.ensembles.diagnostics import fast_search_shortfall, weight_profiles
from ohae.papers.ensembles.figures import ScoredSet, TaskFigures, constant_macro_f1, task_figures
from ohae.papers.ensembles.label_distribution import cooccurrence
from ohae.papers.ensembles.methods import SHRUNK
from ohae.papers.ensembles.selection import Selection
from ohae.papers.ensembles.settings import EnsembleSettings

PROFILE_SHARES = np.linspace(0, 1, 101, dtype=np.float64)


@dataclass(frozen=True)
class TaskResults:
    selection: Selection
    members: dict[str, TaskFigures]
    """On dev, as are `methods` and `constant`. Differences are from the best single member."""
    methods: dict[str, TaskFigures]
    constant: float
    members_on_valid: dict[str, float]
    profiles: dict[str, Floats]
    """For valid and dev: macro-F1 by member and by each of `PROFILE_SHARES`."""
    searches: dict[str, float] | None
    cooccurrence: dict[str, list[list[int]]]
    """For each other task: rows of train, by its class and then this task's."""

    @classmethod
    def of(
        cls,
        selection: Selection,
        train: Sequence[Record],
        valid: ScoredSet,
        dev: ScoredSet,
        settings: EnsembleSettings,
        bootstrap: BootstrapSettings,
    ) -> Self:
        """`valid` and `dev` hold the members' logits, the informing tasks' members included."""
        task, members = selection.task, selection.members
        by_member = {member: dev.predicted(member, task) for member in members}
        by_method = {name: method.combination.predict(dev.logits) for name, method in selection.methods.items()}
        reference = by_member[selection.best_member]
        weights = selection.methods["weighted"].combination.weights
        fitted = np.array([weights.get(member, 0.0) for member in members])
        sets = {
            name: (member_scores(scored.logits, members, task, settings.average), scored.labels(task))
            for name, scored in {"valid": valid, "dev": dev}.items()
        }
        return cls(
            selection,
            members=task_figures(task, dev.labels(task), by_member, reference, bootstrap),
            methods=task_figures(task, dev.labels(task), by_method, reference, bootstrap),
            constant=constant_macro_f1(task, class_indices(train, task), dev.labels(task)),
            members_on_valid={member: valid.macro_f1(member, task) for member in members},
            profiles={name: weight_profiles(*scored, fitted, PROFILE_SHARES) for name, scored in sets.items()},
            searches=fast_search_shortfall(*sets["valid"], settings.steps, settings.seed),
            cooccurrence={
                other: cooccurrence(train, other, task).tolist() for other in get_args(BeepTask) if other != task
            },
        )

    def headline(self) -> dict[str, object]:
        return {key: self.methods[name]["macro_f1"]["value"] for key, name in self.selection.headline.items()}

    def details(self) -> dict[str, object]:
        return {
            "classes": CLASSES[self.selection.task],
            "reference": self.selection.best_member,
            "constant": self.constant,
            "members": self.members,
            "methods": self.methods,
            "cooccurrence": self.cooccurrence,
        }

    def weights(self) -> dict[str, object]:
        methods = self.selection.methods
        return {
            "selected_method": self.selection.selected,
            "shrinkage": methods[SHRUNK].shrinkage if SHRUNK in methods else None,
            "searches_on_valid": self.searches,
            "methods": {name: method.combination.model_dump(exclude_none=True) for name, method in methods.items()},
        }
