"""Fitting the ensembles from their members' stored logits, and reporting them on dev."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ohae.corpora.records import read_records
from ohae.corpora.tasks import CLASSES
from ohae.files import read_json, write_text
from ohae.metrics.intervals import BootstrapSettings
from ohae.models.card import Provenance, write_card
from ohae.models.combined import save_combined
from ohae.models.scores import Scores
from ohae.papers.ensembles.comparisons import (
    ComparisonSettings,
    Contrast,
    compare,
    compare_ensembles,
    comparison_metrics,
    comparison_page,
    dev_figures,
    spread_over_seeds,
)
from ohae.papers.ensembles.figures import ScoredSet, TaskResults
from ohae.papers.ensembles.page import task_page, write_submission
from ohae.papers.ensembles.plots import plot_task
from ohae.papers.ensembles.scores import read_logits, require_known
from ohae.papers.ensembles.selection import Selection, select_ensemble
from ohae.papers.ensembles.settings import EnsembleSettings
from ohae.pipeline import layout, params
from ohae.pipeline.judged import Judged
from ohae.pipeline.stage import note, save_metrics


def member_names() -> list[str]:
    """Every member that params.yaml declares, of whatever kind."""
    blocks = params.ENCODER_MEMBERS, params.BOOSTED_MEMBERS, params.NGRAM_MEMBERS, params.GRADED_MEMBERS
    return [name for block in blocks for name in block.names()]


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
    selection = _selection(task, settings, sets["valid"])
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


def _selection(task: str, settings: EnsembleSettings, valid: ScoredSet) -> Selection:
    train = read_records(layout.task_comments("train"))
    return select_ensemble(task, settings, train, valid.records, valid.logits, params.GRADED_MEMBERS.names())


def _save_model(selection: Selection, folder: Path) -> None:
    selected, data = selection.methods[selection.selected], Provenance(**read_json(layout.PROVENANCE))
    for member in sorted(set(selected.combination.members) & set(params.GRADED_MEMBERS.names())):
        credits = read_json(layout.member_credits(layout.MEMBERS / member))
        data = data.model_copy(update={"credits": data.credits | credits})
    save_combined(folder, [selected.combination], layout.MEMBERS)
    write_card(
        folder,
        f"The `{selection.selected}` ensemble of {', '.join(selected.combination.members)}, each with its card in "
        "`members/`.",
        data,
        {"macro-F1": selected.valid, "macro-F1, cross-validated": selected.cross_validated},
    )


def task_results(task: str, settings: EnsembleSettings, bootstrap: BootstrapSettings) -> TaskResults:
    train, selection = read_records(layout.task_comments("train")), Selection.load(layout.ensemble_selection(task))
    valid, dev = (scored_set(split, layout.MEMBER_LOGITS, settings.members_needed(task)) for split in ("valid", "dev"))
    return TaskResults.of(selection, train, valid, dev, settings, bootstrap)


def report_ensemble(task: str, settings: EnsembleSettings, bootstrap: BootstrapSettings) -> None:
    """Write one task's figures, page and plots, its scores for `ohae compare`, and its Kaggle submission."""
    results = task_results(task, settings, bootstrap)
    selection, dev = results.selection, scored_set("dev", layout.MEMBER_LOGITS, settings.members_needed(task))
    test = scored_set("test", layout.ensemble_logits(task), ["selected"])

    folder = layout.task_metrics(task).with_suffix("")
    save_metrics(layout.task_metrics(task), results.headline())
    save_metrics(folder / "details.json", results.details())
    save_metrics(folder / "weights.json", results.weights())
    write_text(folder / "README.md", task_page(results, note()))
    plot_task(folder / "{}.png", results, note())
    methods = {key: selection.methods[name].combination for key, name in selection.headline.items()}
    predicted = {key: combination.predict(dev.logits) for key, combination in methods.items()}
    Judged.of_task(dev.records, dev.labels(task), predicted, bootstrap).save(layout.judged(task))
    texts = [record.text for record in test.records]
    write_submission(layout.submission(task), texts, test.predicted("selected", task))


def report_comparisons(settings: ComparisonSettings, ensemble: EnsembleSettings, bootstrap: BootstrapSettings) -> None:
    """Set each comparison row, XGBoost member and ensemble beside its reference, in one table."""
    known = member_names()
    encoder_of = {name: boosted.member for name, boosted in params.BOOSTED_MEMBERS.read().items()}
    members = [settings.resolve(name, known)[0] for name in settings.rows]
    members += [*encoder_of, *encoder_of.values(), *(name for task in ensemble.tasks.values() for name in task.members)]
    require_known(members, known)
    valid, dev = (
        _with_trials(split, members, layout.COMPARISON_LOGITS, list(settings.rows)) for split in ("valid", "dev")
    )

    contrasts = [Contrast(name, row.reference, row.describe()) for name, row in settings.rows.items()]
    contrasts += [Contrast(name, encoder, "head: XGBoost") for name, encoder in encoder_of.items()]
    comparisons = [row for contrast in contrasts for row in compare(contrast, valid, dev, bootstrap)]
    for task in ensemble.tasks:
        comparisons += compare_ensembles(Selection.load(layout.ensemble_selection(task)), valid, dev, bootstrap)

    spread = {str(task): _over_seeds(task, ensemble, settings.seeds) for task in ensemble.tasks if settings.seeds}
    save_metrics(layout.COMPARISONS, comparison_metrics(comparisons) | ({"over_seeds": spread} if spread else {}))
    write_text(layout.COMPARISONS_PAGE, comparison_page(comparisons, spread, note()))


def _over_seeds(task: str, settings: EnsembleSettings, seeds: Sequence[int]) -> dict[str, dict[str, Any]]:
    members = settings.members_needed(task)
    # Fitting n-grams draws nothing at random.
    retrained = [member for member in members if member not in params.NGRAM_MEMBERS.names()]
    runs = []
    for folder in (layout.MEMBER_LOGITS, *map(layout.seed_logits, seeds)):
        valid, dev = (_with_trials(split, members, folder, retrained) for split in ("valid", "dev"))
        runs.append(dev_figures(_selection(task, settings, valid), dev))
    return spread_over_seeds(runs)


def _with_trials(split: str, members: Sequence[str], folder: Path, trials: Sequence[str]) -> ScoredSet:
    of_members = scored_set(split, layout.MEMBER_LOGITS, members)
    return ScoredSet(of_members.records, {**of_members.logits, **scored_set(split, folder, trials).logits})
