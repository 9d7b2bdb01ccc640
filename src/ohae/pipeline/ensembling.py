"""Fitting the ensembles, from their members' stored logits."""

import logging
from collections.abc import Sequence
from pathlib import Path

from ohae.corpora.records import read_records
from ohae.corpora.tasks import CLASSES
from ohae.files import read_json
from ohae.models.card import Provenance, write_card
from ohae.models.combined import save_combined
from ohae.models.scores import Scores
from ohae.papers.ensembles.cross_validation import select_ensemble
from ohae.papers.ensembles.figures import ScoredSet
from ohae.papers.ensembles.members import read_logits, require_known
from ohae.papers.ensembles.selection import Selection
from ohae.papers.ensembles.settings import EnsembleSettings
from ohae.pipeline import layout, params
from ohae.pipeline.stage import save_metrics


def member_names() -> list[str]:
    """Every member that params.yaml declares, of whatever kind."""
    return [*params.ENCODER_MEMBERS.names(), *params.BOOSTED_MEMBERS.names(), *params.NGRAM_MEMBERS.names()]


def scored_set(split: str, folder: Path, names: Sequence[str]) -> ScoredSet:
    """A split of BEEP!, with the logits that `folder` holds for each of `names`."""
    records = read_records(layout.task_comments(split))
    return ScoredSet(records, read_logits(folder, names, split, records))


def fit_ensemble(task: str, settings: EnsembleSettings) -> None:
    """Fit every method on valid. Save their logits, and the selected one as a model."""
    members = settings.members_needed(task)
    # A member that was removed from the parameters leaves its logits behind.
    require_known(members, member_names())
    sets = {split: scored_set(split, layout.MEMBER_LOGITS, members) for split in ("valid", "dev", "test")}
    train, valid = read_records(layout.task_comments("train")), sets["valid"]
    selection = select_ensemble(task, settings, train, valid.records, valid.logits)
    logging.getLogger("ohae").info("%s: selected %s", task, selection.selected)

    selection.save(layout.ensemble_selection(task))
    selected = selection.methods[selection.selected]
    for split, scored in sets.items():
        rows = tuple(record.id for record in scored.records)
        for name, method in (selection.methods | {"selected": selected}).items():
            scores = Scores(rows, {task: method.combination.logits(scored.logits)}, tasks={task: CLASSES[task]})
            scores.save(layout.ensemble_logits(task) / name / f"{split}.json")
    _save_model(selection, layout.ensemble(task))
    save_metrics(layout.valid_task_metrics(task), selection.metrics())


def _save_model(selection: Selection, folder: Path) -> None:
    selected = selection.methods[selection.selected]
    save_combined(folder, [selected.combination], layout.MEMBERS)
    write_card(
        folder,
        f"The `{selection.selected}` ensemble of {', '.join(selected.combination.members)}, each with its card in "
        "`members/`.",
        Provenance(**read_json(layout.PROVENANCE)),
        {"macro-F1": selected.valid, "macro-F1, cross-validated": selected.cross_validated},
    )
