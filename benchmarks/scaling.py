"""How a command's time and memory grow with ten times the work."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.harness import Result, compared
from ohae.files import write_json, write_text

ROOT = Path(__file__).resolve().parents[1]
Cost = dict[str, float]


def cost_of(*arguments: str | Path, **options: Any) -> Cost:
    """Run Python with these arguments, watching its memory."""
    started, peak = time.perf_counter(), 0
    command = psutil.Popen([sys.executable, *arguments], stderr=subprocess.DEVNULL, **options)
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, command.memory_info().rss)
        time.sleep(0.05)
    if command.returncode:
        raise subprocess.CalledProcessError(command.returncode, arguments)
    return {"seconds": time.perf_counter() - started, "peak_mb": peak / 10**6}


def cost_of_stage(folder: Path, params: dict[str, Any], script: str, *arguments: str) -> Cost:
    write_json(folder / "params.yaml", params)
    write_text(folder / "data/note.txt", "")
    return cost_of(ROOT / "stages" / script, *arguments, cwd=folder)


def tenfold(measure: Callable[[int], Cost], amount: int, things: str) -> Result:
    """The peer is the same command on a tenth of the work, so a ratio of 1 is linear time."""
    small, large = measure(amount // 10), measure(amount)
    rates = compared(amount / large["seconds"], amount // 10 / small["seconds"], things)
    return rates | {things: amount, "whole": large, "tenth": small}
