"""What the ensemble paper's comparisons train: each row differs from a named reference in one setting."""

import json
from collections.abc import Collection
from typing import Any

from pydantic import field_validator

from ohae.errors import OhaeError
from ohae.settings import Name, Settings


class ComparisonRow(Settings):
    reference: Name
    """A member, or another row."""
    change: dict[str, Any]

    @field_validator("change")
    @classmethod
    def _one_setting(cls, change: dict[str, Any]) -> dict[str, Any]:
        if len(change) != 1:
            raise ValueError(f"must hold exactly one setting, not {len(change)}")
        return change

    def describe(self) -> str:
        [(setting, value)] = self.change.items()
        return f"{setting}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"


class ComparisonSettings(Settings):
    rows: dict[Name, ComparisonRow]

    def resolve(self, name: str, members: Collection[str]) -> tuple[str, dict[str, Any]]:
        """The member from which a row descends, and all the changes on the way from it."""
        if name in members:
            raise OhaeError(f"comparisons.rows.{name} has the name of a member")
        path = [name]
        changes: dict[str, Any] = {}
        while row := self.rows.get(path[-1]):
            if row.reference in path:
                raise OhaeError(f"comparisons.rows: references go in a circle: {' → '.join([*path, row.reference])}")
            path.append(row.reference)
            changes = row.change | changes
        if path[-1] not in members:
            raise OhaeError(f"comparisons.rows.{name}: {path[-1]} is neither a member nor a row")
        return path[-1], changes
