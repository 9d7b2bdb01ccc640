"""Comparing two revisions: paired where the logits are at hand, and plainly where they are not."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from ohae.errors import OhaeError
from ohae.evaluation.changes import Change, paired_changes
from ohae.evaluation.run_scores import RunScores
from ohae.project.revisions import VARIANTS, Revision, judged_path
from ohae.report.comparison_page import ABSENT, Comparison


def compare_revisions(before: Revision, after: Revision, models: Collection[str] = ()) -> Comparison:
    """An ensemble is named by its task and method, as in hate/selected. With no `models`, it compares all."""
    values = {
        key: (before.params.get(key, ABSENT), after.params.get(key, ABSENT)) for key in before.params | after.params
    }
    comparison = Comparison(before.name, after.name, {key: pair for key, pair in values.items() if pair[0] != pair[1]})
    old, new = before.figures(), after.figures()
    names = [{_named(group, model) for group in side for model in side[group]} for side in (old, new)]
    if unknown := set(models) - (names[0] & names[1]):
        raise OhaeError(f"{min(unknown)} is not in both revisions; these are: {', '.join(sorted(names[0] & names[1]))}")
    for revision, only in ((before, names[0] - names[1]), (after, names[1] - names[0])):
        if only and not models:
            comparison.notes.append(f"Only {revision.name} has {', '.join(sorted(only))}.")

    lacking = []
    for group in (group for group in new if group in old):
        wanted = [m for m in new[group] if m in old[group] and (not models or _named(group, m) in models)]
        if not wanted:
            continue
        if (first := before.judged(group)) and (second := after.judged(group)):
            comparison.notes += _differing_sets(first, second)
            first, second = first.shared_with(second), second.shared_with(first)
            second = second.model_copy(update={"outputs": {m: v for m, v in second.outputs.items() if m in wanted}})
            changes = list(paired_changes(first, second))
        else:
            lacking.append(judged_path(group))
            figures = ((m, key) for m in wanted for key in new[group][m] if key in old[group][m])
            changes = [Change(m, key, old[group][m][key], new[group][m][key]) for m, key in figures]
        comparison.changes += [replace(change, model=_named(group, change.model)) for change in changes]
    if lacking:
        comparison.notes.append(
            "Without both revisions' logits there are only plain differences, which may rest on different test sets. "
            f"To get them: `dvc fetch --all-commits {' '.join(lacking)}`, once whoever ran them has pushed."
        )
    comparison.notes = list(dict.fromkeys(comparison.notes))
    return comparison


def _named(group: str, model: str) -> str:
    return model if group == VARIANTS else f"{group}/{model}"


def _differing_sets(before: RunScores, after: RunScores) -> Iterator[str]:
    shared = before.shared_with(after).sets
    for name in before.sets | after.sets:
        old, new, common = (len(sets.get(name, ())) for sets in (before.sets, after.sets, shared))
        if not old == new == common:
            yield f"The {name} sets differ ({old} and {new} rows), so its figures are on the {common} rows in common."
    if before.recall != after.recall:
        yield f"`fpr_at_recall` is at a recall of {before.recall} before, and of {after.recall} after."
