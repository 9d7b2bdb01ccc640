"""Forking each stage from a Python that has imported the heavy libraries, which take longer than a small stage does.

A stage still has its own process, folder, environment and exit status, and imports its part of ohae afresh.
"""

import atexit
import multiprocessing
import os
import re
import runpy
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

# `fingerprint` always runs, and a run with nothing else to do should not wait for the libraries.
_PLAIN_STAGE = re.compile(r"python stages/(?!fingerprint\.)\w+\.py( [\w./-]+)*")


@contextmanager
def forked_stages() -> Iterator[None]:
    """Inside it, DVC forks the commands that need no shell or launcher, on a machine where that is safe."""
    from dvc.stage.exceptions import StageCmdFailedError
    from dvc.stage.run import _run as run_in_shell

    def run(executable: str | None, command: str, **options: Any) -> None:
        if not _can_fork() or not _PLAIN_STAGE.fullmatch(command):
            run_in_shell(executable, command, **options)
        elif status := _fork(command.split()[1:], options["cwd"], options["env"]):
            raise StageCmdFailedError(command, status)

    with patch("dvc.stage.run._run", run):
        yield


def _can_fork() -> bool:
    """CUDA and macOS's frameworks do not survive a fork."""
    return sys.platform == "linux" and not shutil.which("nvidia-smi")


def _fork(arguments: list[str], folder: str, environment: dict[str, str]) -> int | None:
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["ohae.project.repro.libraries"])
    stage = context.Process(target=_run_script, args=(arguments, folder, environment))
    stage.start()
    # As DVC does, leave Ctrl-C to the stage, and wait for it to end.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        stage.join()
    finally:
        signal.signal(signal.SIGINT, handler)
    return stage.exitcode


def _run_script(arguments: list[str], folder: str, environment: dict[str, str]) -> None:
    os.chdir(folder)
    os.environ.update(environment)
    sys.argv, sys.path[0] = arguments, str(Path(arguments[0]).resolve().parent)
    atexit._clear()
    try:
        runpy.run_path(arguments[0], run_name="__main__")
    finally:
        # End as Python does. Otherwise multiprocessing waits for workers that only these hooks would stop.
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()
