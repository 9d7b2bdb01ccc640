"""The differences between two revisions, as Markdown for a pull request."""

import json
from dataclasses import dataclass, field
from typing import Any

from ohae.evaluation.changes import Change
from ohae.tables.printed import table

ABSENT = object()


@dataclass
class Comparison:
    """What differs between two revisions."""

    before: str
    after: str
    params: dict[str, tuple[Any, Any]]
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lacks_scores: bool = False
    """Whether a figure changed that could have been tested, had both revisions' scores been at hand."""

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
    return None if value is ABSENT else json.dumps(value, ensure_ascii=False, default=str)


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
