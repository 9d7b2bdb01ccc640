"""Fit one task's ensembles on valid, select one, and save it with every method's predictions."""

import logging
from pathlib import Path

from common import params, run, save_metrics
from ohae.corpora.records import read_records
from ohae.corpora.tasks import CLASSES
from ohae.ensemble.cross_validation import select_ensemble
from ohae.ensemble.members import declared_members, read_logits, require_known
from ohae.ensemble.settings import EnsembleSettings
from ohae.files import read_json
from ohae.models.card import Provenance, write_card
from ohae.models.combined import save_combined
from ohae.models.scores import Scores

SPLITS = ("valid", "dev", "test")


def main(task: str) -> None:
    settings = params("ensemble", EnsembleSettings)
    members = settings.members_needed(task)
    # A member that was removed from the parameters leaves its logits behind.
    require_known(members, declared_members(params("members", dict[str, object])))
    sets = {split: read_records(Path(f"data/comments/tasks/{split}.jsonl")) for split in ("train", *SPLITS)}
    logits = {split: read_logits(Path("data/logits/members"), members, split, sets[split]) for split in SPLITS}

    selection = select_ensemble(task, settings, sets["train"], sets["valid"], logits["valid"])
    logging.getLogger("ohae").info("%s: selected %s", task, selection.selected)

    predictions = Path("data/logits/ensembles", task)
    selection.save(predictions / "selection.json")
    selected = selection.methods[selection.selected]
    for split in SPLITS:
        rows = tuple(record.id for record in sets[split])
        for name, method in (selection.methods | {"selected": selected}).items():
            scores = Scores(rows, {task: CLASSES[task]}, {task: method.combination.logits(logits[split])})
            scores.save(predictions / name / f"{split}.json")
    folder = Path("data/models/ensembles", task)
    save_combined(folder, selected.combination, CLASSES[task], Path("data/models/members"))
    write_card(
        folder,
        f"The `{selection.selected}` ensemble of {', '.join(selected.combination.members)}, each with its card in "
        "`members/`.",
        Provenance(**read_json(Path("data/comments/provenance.json"))),
        {"macro-F1": selected.valid, "macro-F1, cross-validated": selected.cross_validated},
    )
    save_metrics(f"metrics/valid_tasks/{task}.json", selection.metrics())


if __name__ == "__main__":
    run(main)
