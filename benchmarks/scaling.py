"""How a command's time and memory grow with ten times the work."""

import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.harness import USERS_ENVIRONMENT, Result, compared

ROOT = Path(__file__).resolve().parents[1]
Cost = dict[str, Any]


def cost_of(*arguments: str | Path, **options: Any) -> Cost:
    """Run Python with these arguments, watching its memory and that of its children.

    Memory has levelled off if the peaks of the later fifths of the run are alike.
    """
    started, megabytes = time.perf_counter(), []
    with tempfile.TemporaryFile() as errors:
        command = psutil.Popen([sys.executable, *arguments], stderr=errors, env=USERS_ENVIRONMENT, **options)
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                processes = [command, *command.children(recursive=True)]
                megabytes.append(sum(process.memory_info().rss for process in processes) / 10**6)
            time.sleep(0.05)
        if command.returncode:
            errors.seek(0)
            raise RuntimeError(f"{arguments} failed:\n{errors.read().decode(errors='replace')[-2000:]}")
    fifths = [float(part.max()) for part in np.array_split(megabytes, 5) if part.size]
    return {"seconds": time.perf_counter() - started, "peak_mb": max(fifths), "peak_mb_by_fifth": fifths}


def tenfold(measure: Callable[[int], Cost], amount: int, things: str) -> Result:
    """There is no peer. `peer` is our own rate on a tenth of the work, where starting up counts for more."""
    small, large = measure(amount // 10), measure(amount)
    rates = compared(amount / large["seconds"], amount // 10 / small["seconds"], things)
    return rates | {
        "peer_is": "no peer, but the same command on a tenth of the work",
        things: amount,
        "whole": large,
        "tenth": small,
        "memory_growth": large["peak_mb"] / small["peak_mb"],
    }
