"""Comparing two revisions of a project, or two models: paired where the scores are at hand, and else plainly."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from dvc.api import DVCFileSystem
from dvc.exceptions import DvcException
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from scmrepo.exceptions import SCMError

from ohae.errors import OhaeError
from ohae.pipeline import layout
from ohae.pipeline.judged import Change, Judged, Pair, flat
from ohae.tables.printed import table

WORKSPACE = "workspace"
VARIANTS = "variants"
_UNREAD = ("note", "unreviewed", ".labels")
_ABSENT = object()


class Revision:
    """Reads a revision's parameters and figures. The paths are spelt here as every release has written them."""

    def __init__(self, project: Path, name: str) -> None:
        self.name = name
        try:
            self._files = DVCFileSystem(str(project), rev=None if name == WORKSPACE else name)
            self._top = self._files.getcwd()
            self.params = dict(flat(YAML(typ="safe").load(self._read("params.yaml"))))
        except (DvcException, SCMError, FileNotFoundError, YAMLError) as error:
            raise OhaeError(f"cannot read params.yaml at {name}: {error}") from error

    def figures(self) -> dict[str, dict[str, float]]:
        """What git holds of the headline, by model and figure."""
        models = {name: dict(flat(found)) for name, found in self._metrics("metrics/variants") if name != "constant"}
        for task, by_method in self._metrics("metrics/tasks"):
            models |= {f"{task}/{name}": {"dev.macro_f1": by_method[name]} for name in by_method if name != "note"}
        if not models:
            raise OhaeError(f"{self.name} has no metrics: run `dvc repro` there, and commit metrics/")
        return {
            model: {key: value for key, value in found.items() if not key.endswith(_UNREAD) and value is not None}
            for model, found in models.items()
        }

    def judged(self, group: str) -> Judged | None:
        """`group` is `variants` or an ensemble's task."""
        path = layout.judged(group).as_posix()
        try:
            return Judged.parse(self._read(path))
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, EOFError, BadZipFile) as error:
            raise OhaeError(f"{path} at {self.name} is damaged, or from a newer ohae") from error

    def _metrics(self, folder: str) -> Iterator[tuple[str, Any]]:
        for path in sorted(map(Path, self._files.glob(f"{self._top.rstrip('/')}/{folder}/*.json"))):
            try:
                yield path.stem, json.loads(self._read(f"{folder}/{path.name}"))
            except ValueError as error:
                raise OhaeError(f"{folder}/{path.name} at {self.name} is not JSON: {error}") from error

    def _read(self, path: str) -> bytes:
        content: bytes = self._files.read_bytes(f"{self._top.rstrip('/')}/{path}")
        return content


@dataclass
class Comparison:
    """What differs between two revisions."""

    before: str
    after: str
    params: dict[str, tuple[Any, Any]]
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lacks_scores: bool = False
    """Whether a figure changed that has no interval."""

    def markdown(self) -> str:
        """The changed parameters, then the changed figures. One without an interval has no verdict."""
        names = [self.before, self.after]
        changed = [change for change in self.changes if change.before != change.after]
        unchanged = len(self.changes) - len(changed)
        params = ([key, *map(_value, values)] for key, values in self.params.items())
        parts = [
            "## Parameters\n",
            table(["parameter", *names], params) if self.params else "None changed.\n",
            "## Figures\n",
            *(f"{note}\n" for note in self.notes),
            table(["model", "figure", *names, "change", "95% interval", "verdict"], map(_row, changed))
            if changed
            else "",
            f"{unchanged} figures are unchanged.\n" if unchanged else "",
        ]
        if any(change.one_seed for change in changed):
            parts.append('"One seed": the interval leaves out how much training varies, so it is too narrow.\n')
        return "\n".join(filter(None, parts))


def _value(value: Any) -> str | None:
    return None if value is _ABSENT else json.dumps(value, ensure_ascii=False, default=str)


def _row(change: Change) -> list[object]:
    ends = change.interval and "[{:+.3f}, {:+.3f}]".format(*change.interval)
    verdict = f"{change.verdict}, one seed" if change.one_seed else change.verdict
    return [
        change.model,
        change.figure,
        change.before,
        change.after,
        f"{change.after - change.before:+.3f}",
        ends,
        verdict,
    ]


def compare_revisions(
    before: Revision, after: Revision, models: Collection[str] = (), against: str | None = None
) -> Comparison:
    """An ensemble is named by its task and method, as in hate/selected. With no `models`, it compares all.

    Each of `after`'s models is set against its namesake in `before`, or else against the model `against` there.
    """
    values = {
        key: (before.params.get(key, _ABSENT), after.params.get(key, _ABSENT)) for key in before.params | after.params
    }
    first = f"{against} at {before.name}" if against else before.name
    comparison = Comparison(first, after.name, {key: pair for key, pair in values.items() if pair[0] != pair[1]})
    old, new = before.figures(), after.figures()
    for revision, has, needs in ((before, old, [against] if against else models), (after, new, models)):
        if unknown := set(needs) - has.keys():
            raise OhaeError(f"{revision.name} has no model {min(unknown)}; it has {', '.join(has)}")
    for revision, only in ((before, old.keys() - new.keys()), (after, new.keys() - old.keys())):
        if only and not (models or against):
            comparison.notes.append(f"Only {revision.name} has {', '.join(sorted(only))}.")

    for model in models or new:
        other = against or model
        if other in old and _group(other) == _group(model):
            shared = (key for key in new[model] if key in old[other])
            plain = {key: Change(model, key, old[other][key], new[model][key]) for key in shared}
            changes = _with_intervals(comparison, (before, after), (other, model), plain)
            comparison.changes += changes
            comparison.lacks_scores |= any(each.interval is None and each.before != each.after for each in changes)
        elif models:
            raise OhaeError(f"{model} and {other} answer different tasks, so they cannot be compared")
    comparison.notes = list(dict.fromkeys(comparison.notes))
    return comparison


def _with_intervals(
    comparison: Comparison, revisions: tuple[Revision, Revision], models: tuple[str, str], plain: dict[str, Change]
) -> list[Change]:
    if all(change.before == change.after for change in plain.values()):
        return list(plain.values())
    first, second = (revision.judged(_group(models[1])) for revision in revisions)
    names = models[0].rpartition("/")[2], models[1].rpartition("/")[2]
    if not (first and second and names[0] in first.index.thresholds and names[1] in second.index.thresholds):
        comparison.notes.append(
            "Without both revisions' scores there are only plain differences, which may rest on different test sets. "
            "`dvc repro` writes the scores in data/judged: commit that folder with metrics/."
        )
        return list(plain.values())
    pair = Pair((first, second), names)
    notes = list(_differing_sets(pair, revisions))
    comparison.notes += notes
    paired = {change.figure: replace(change, model=models[1]) for change in pair.changes()}
    if notes:
        return list((paired or plain).values())
    # The stored scores are rounded, so on the same rows the metrics have the exact values.
    return [
        replace(paired[key], before=change.before, after=change.after) if key in paired else change
        for key, change in plain.items()
    ]


def _group(model: str) -> str:
    return model.rpartition("/")[0] or VARIANTS


def _differing_sets(pair: Pair, revisions: tuple[Revision, Revision]) -> Iterator[str]:
    before, after = (run.index for run in pair.runs)
    for revision, own, other in zip(revisions, (before, after), (after, before), strict=True):
        if only := [name for name in own.sets if name not in other.sets]:
            yield f"Only {revision.name} has the sets {', '.join(only)}."
    shared = {name: len(rows) for name, (rows, _) in pair.shared_rows.items()}
    for name in (name for name in before.sets if name in after.sets):
        old, new = (len(run.scored(model, name)) for run, model in zip(pair.runs, pair.models, strict=True))
        if not old == new == (common := shared.get(name, 0)):
            yield f"The {name} sets differ ({old} and {new} rows), so its figures are on the {common} rows in common."
    if len(set(recalls := [index.settings and index.settings.recall for index in (before, after)])) > 1:
        yield "`fpr_at_recall` is at a recall of {} before, and of {} after.".format(*recalls)
