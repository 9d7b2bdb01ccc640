#!/usr/bin/env python3
"""Set up .venv, then run the pipeline or the tests. Needs only Python 3.11+ and git."""

from __future__ import annotations

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
SAMPLE = ROOT / "sample-run"
UNREACHABLE = 3  # The exit status of stages/reachable.py.
ENVIRONMENT = {
    **os.environ,
    "VIRTUAL_ENV": str(VENV),
    "PATH": f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}",
    "PYTHONUTF8": "1",
    "DVC_NO_ANALYTICS": "1",
}


def python(*arguments: str | Path, cwd: Path = ROOT) -> int:
    return subprocess.call([BIN / "python", *arguments], cwd=cwd, env=ENVIRONMENT)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def has_nvidia_gpu() -> bool:
    smi = shutil.which("nvidia-smi")
    return smi is not None and b"GPU 0" in subprocess.run([smi, "-L"], capture_output=True).stdout


def torch_requirement(constraints: str, gpu: bool) -> str:
    """`==` prefers a `+cpu` build where pip's sources offer one. On Linux, `===` means the CUDA build."""
    pin = next(line for line in constraints.splitlines() if line.startswith("torch=="))
    return pin.replace("==", "===") if gpu and sys.platform == "linux" else pin


def set_up() -> None:
    gpu = has_nvidia_gpu()
    project, constraints = ((ROOT / name).read_text(encoding="utf-8") for name in ("pyproject.toml", "constraints.txt"))
    wanted, stamp = hashlib.sha256(f"{project} {constraints} {ROOT} {gpu}".encode()).hexdigest(), VENV / "installed"
    if stamp.is_file() and stamp.read_text(encoding="utf-8") == wanted:
        return
    say(f"Installing into {VENV} ({'an' if gpu else 'no'} NVIDIA GPU found). This takes a few minutes, once.")
    if not (VENV / "pyvenv.cfg").is_file():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    install = ("-m", "pip", "install", "--quiet", "--constraint", "constraints.txt")
    if python(*install, torch_requirement(constraints, gpu), "--editable", ".[dev]"):
        sys.exit("The installation failed; pip's messages are above.")
    stamp.write_text(wanted, encoding="utf-8")


def run_pipeline(arguments: list[str]) -> int:
    status = python("stages/reachable.py")
    if status != UNREACHABLE:
        return status or python("-m", "dvc", "repro", *arguments)
    say(f"The corpora cannot be reached, so this runs the SAMPLE preset in {SAMPLE.name}/ instead.")
    status = python("-m", "ohae.cli.main", "init", SAMPLE, "--preset", "sample") or python(
        "-m", "dvc", "repro", cwd=SAMPLE
    )
    if not status:
        say(f"SAMPLE results, which mean nothing, are in {SAMPLE / 'metrics' / 'README.md'}.")
        say("For real ones, connect to the internet or set OHAE_MIRROR, and run this again.")
    return status


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ohae needs Python 3.11 or later.")
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to `dvc repro` or pytest.")
    parser.add_argument("job", nargs="?", choices=["repro", "test", "setup"], default="repro")
    chosen, rest = parser.parse_known_args()
    set_up()
    if chosen.job == "test":
        return python("-m", "pytest", "--numprocesses", "2", "--dist", "loadfile", *rest)
    return run_pipeline(rest) if chosen.job == "repro" else 0


if __name__ == "__main__":
    sys.exit(main())
