"""A new process, from its start to its first printed score. Both models are on disk, and neither side is online."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import ohae
from benchmarks.harness import USERS_ENVIRONMENT, Result
from benchmarks.project import dev_auc, made
from benchmarks.stock import PACKAGED_PEER_LAYERS, stock_classifier
from ohae.pipeline import layout

ROUNDS = 3
_TEXT = "오늘 날씨가 참 좋네요"
_OURS = "import sys, ohae; print(ohae.load(sys.argv[1]).predict([input()]))"
_PEER = "import sys, transformers; print(transformers.pipeline('text-classification', sys.argv[1])(input()))"
_ENVIRONMENT = USERS_ENVIRONMENT | {"HF_HUB_OFFLINE": "1", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}


def benchmark() -> Result:
    folder = made(layout.PACKAGED)
    with TemporaryDirectory() as stock:
        for part in stock_classifier(PACKAGED_PEER_LAYERS):
            part.save_pretrained(stock)
        sides = [
            partial(_seconds_to_score, "-c", _OURS, folder),
            partial(_seconds_to_score, "-m", "ohae.cli.main", "predict", folder, "-"),
            partial(_seconds_to_score, "-c", _PEER, stock),
        ]
        ours, command, peer = map(median, zip(*([side() for side in sides] for _ in range(ROUNDS)), strict=True))
    return {
        "ratio": peer / ours,
        "ours": ours,
        "peer": peer,
        "unit": "seconds",
        "peer_is": f"Transformers' pipeline on {PACKAGED_PEER_LAYERS} stock layers, untrained",
        "command_seconds": command,
        "our_dev_auc": dev_auc(ohae.load(folder)),
    }


def _seconds_to_score(*arguments: str | Path) -> float:
    """The time that the process takes to exit does not count."""
    started, pipe = perf_counter(), subprocess.PIPE
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=_ENVIRONMENT) as process:
        assert process.stdin and process.stdout
        process.stdin.write(f"{_TEXT}\n".encode())
        process.stdin.close()
        line, taken = process.stdout.readline(), perf_counter() - started
        process.kill()
    if b"score" not in line:
        raise RuntimeError(f"{command} printed no score")
    return taken
