"""Keeping results.json, and the manual's tables of it."""

import re
from pathlib import Path
from typing import Any

from benchmarks.harness import Result
from ohae.files import read_json, write_metrics, write_text

_COLUMNS = ("ours", "peer", "ratio")
_RECALL = "Recall {kmhas[ours]:.0%} against {kmhas[peer]:.0%}, at {kmhas[false_alarms]:.1%} false alarms"
_ALSO = {
    "packaged_word_list": _RECALL,
    "packaged_sklearn": _RECALL,
    "packaged_one": "A call takes {times_a_batch_row:.1f} times as long as a row of a batch",
    "serve": "{p99_ms:.0f} ms at the 99th percentile, with {errors} errors. In a flood of five times its capacity "
    "it answers at {overload[share_of_usual_rate]:.0%} of its usual rate",
    "predict_million": "At most {whole[peak_mb]:.0f} MB and {tenth[peak_mb]:.0f} MB",
    "spans": "Masking them clears {on_valid[cleared_share]:.0%} of flagged comments",
    "lists": "{ratio_with_patterns:.3g} with two patterns as well",
    "predict": "Dev AUC {our_dev_auc:.3f}",
    "predict_quantised": "Dev AUC {our_dev_auc:.3f}",
    "train": "{on_our_encoder[ratio]:.1f} when `Trainer` gets our trimmed encoder",
    "soc_train": "It has {share_of_exact_drop:.0%} of the exact penalty's effect",
    "explain": "{against_captum[ratio]:.1f} for plain occlusion against Captum's",
}


def record_result(path: Path, name: str, result: Result, machine: dict[str, Any]) -> None:
    """Replace one benchmark's entry. An entry from another machine than the top-level one names its own."""
    entries = read_json(path) if path.exists() else {}
    previous = entries.pop("machine", machine)
    for entry in entries.values():
        if (measured_on := entry.pop("machine", previous)) != machine:
            entry["machine"] = measured_on
    write_metrics(path, dict(sorted((entries | {name: result}).items())) | {"machine": machine})


def show_result(page: Path, name: str, result: Result) -> None:
    """Fill in the figures of the benchmark's row, if the page has one."""
    figures = [f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in map(result.__getitem__, _COLUMNS)]
    also = _ALSO.get(name, "").format_map(result | result.get("recall_at_equal_false_alarms", {}))
    row = re.compile(rf"(?m)^(\| `{name}` \|[^|]*\|).*$")
    write_text(page, row.sub(rf"\1 {' | '.join([*figures, also])} |", page.read_text(encoding="utf-8")))
