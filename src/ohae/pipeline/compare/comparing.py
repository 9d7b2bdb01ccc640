"""Comparing two revisions: paired where the logits are at hand, and plainly where they are not."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from ohae.errors import OhaeError
from ohae.evaluation.changes import Change, RunScores, paired_changes
from ohae.pipeline import layout
from ohae.pipeline.compare.page import ABSENT, Comparison
from ohae.pipeline.compare.revisions import VARIANTS, Revision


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
        figures = ((m, key) for m in wanted for key in new[group][m] if key in old[group][m])
        plain = [Change(m, key, old[group][m][key], new[group][m][key]) for m, key in figures]
        if (first := before.scores(group)) and (second := after.scores(group)):
            comparison.notes += _differing_sets(first, second, (before.name, after.name))
            every_set = first.sets.keys() | second.sets.keys()
            first, second = first.shared_with(second), second.shared_with(first)
            second = second.model_copy(update={"outputs": {m: v for m, v in second.outputs.items() if m in wanted}})
            changes = list(paired_changes(first, second))
            paired = {(change.model, change.figure) for change in changes}
            # A figure of a set with no rows in common cannot be compared at all.
            unshared = tuple(f"{name}." for name in every_set - second.sets.keys())
            changes += [c for c in plain if (c.model, c.figure) not in paired and not c.figure.startswith(unshared)]
        else:
            lacking.append(layout.run_scores(group).as_posix())
            changes = plain
            comparison.lacks_scores |= any(change.before != change.after for change in plain)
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


def _differing_sets(before: RunScores, after: RunScores, revisions: tuple[str, str]) -> Iterator[str]:
    for revision, own, other in zip(revisions, (before, after), (after, before), strict=True):
        if only := [name for name in own.sets if name not in other.sets]:
            yield f"Only {revision} has the sets {', '.join(only)}."
    shared = before.shared_with(after).sets
    for name in (name for name in before.sets if name in after.sets):
        old, new, common = (len(sets.get(name, ())) for sets in (before.sets, after.sets, shared))
        if not old == new == common:
            yield f"The {name} sets differ ({old} and {new} rows), so its figures are on the {common} rows in common."
    if before.recall != after.recall:
        yield f"`fpr_at_recall` is at a recall of {before.recall} before, and of {after.recall} after."
