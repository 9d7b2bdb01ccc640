"""Keeping results.json."""

from pathlib import Path
from typing import Any

from benchmarks.harness import Result
from ohae.files import read_json, write_metrics


def record_result(path: Path, name: str, result: Result, machine: dict[str, Any]) -> None:
    """Replace one benchmark's entry. An entry from another machine than the top-level one names its own."""
    entries = read_json(path) if path.exists() else {}
    previous = entries.pop("machine", machine)
    for entry in entries.values():
        if (measured_on := entry.pop("machine", previous)) != machine:
            entry["machine"] = measured_on
    write_metrics(path, dict(sorted((entries | {name: result}).items())) | {"machine": machine})
