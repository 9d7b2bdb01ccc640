#!/usr/bin/env python3
"""Set up .venv, then run the pipeline or the tests. Needs only Python 3.11+ and git."""

from __future__ import annotations

import argparse
import hashlib
import os
import platform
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
JOBS = ("repro", "test", "setup", "package")
PIP_INSTALL = ("-m", "pip", "install", "--quiet", "--constraint", "constraints.txt")
REPRO = ("-m", "dvc", "repro")


def python(*arguments: str | Path, cwd: Path = ROOT) -> int:
    return subprocess.call([BIN / "python", *arguments], cwd=cwd, env=ENVIRONMENT)


def python_can(*arguments: str) -> bool:
    """Whether the environment's Python exists and succeeds. It prints nothing."""
    try:
        return not subprocess.run([BIN / "python", *arguments], env=ENVIRONMENT, capture_output=True).returncode
    except OSError:
        return False


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def has_nvidia_gpu() -> bool:
    smi = shutil.which("nvidia-smi")
    return smi is not None and b"GPU 0" in subprocess.run([smi, "-L"], capture_output=True).stdout


def create_venv() -> None:
    """Make .venv, or finish one that an earlier attempt left without pip."""
    if python_can("-m", "pip", "--version"):
        return
    # Links to a Python that has gone are not renewed unless the folder is cleared.
    stale = (BIN / "python").is_symlink() and not (BIN / "python").exists()
    try:
        venv.create(VENV, clear=stale, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):  # Debian's venv exits.
        sys.exit(f"Cannot put pip into {VENV}. On Debian or Ubuntu, install python3-venv and run this again.")
    except OSError as error:
        sys.exit(f"Cannot create {VENV}: {error}")


def install(constraints: str, gpu: bool) -> bool:
    """pip prefers PyTorch's `+cpu` build where its sources offer one. With a GPU, that is the last resort."""
    # Python compiles a module when it first imports it, which is far less work, unless it is forbidden to.
    pip = [*PIP_INSTALL, *([] if ENVIRONMENT.get("PYTHONDONTWRITEBYTECODE") else ["--no-compile"])]
    if gpu:
        pin = next(line for line in constraints.splitlines() if line.startswith("torch=="))
        python(*pip, "--no-deps", f"{pin},!={pin.removeprefix('torch==')}+cpu")
    return python(*pip, "--editable", ".[dev]") == 0


def warn_if_gpu_is_unusable() -> None:
    # `torch.cuda.is_available()` is true even for a card that the build has no kernels for.
    if not python_can("-c", "import torch; (torch.ones(1, device='cuda') + 1).item()"):
        say(
            "PyTorch cannot use the NVIDIA GPU that was found. Update the driver, or set PIP_EXTRA_INDEX_URL to "
            f"PyTorch's index for a CUDA version that suits the card, delete {VENV.name} and run this again. "
            "To use the CPU, set CUDA_VISIBLE_DEVICES=-1."
        )


def set_up() -> None:
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        sys.exit("PyTorch has no build for Intel Macs. On Apple silicon, run this with an arm64 Python.")
    gpu = has_nvidia_gpu()
    project, constraints = ((ROOT / name).read_text(encoding="utf-8") for name in ("pyproject.toml", "constraints.txt"))
    wanted, stamp = hashlib.sha256(f"{project} {constraints} {ROOT} {gpu}".encode()).hexdigest(), VENV / "installed"
    if stamp.is_file() and stamp.read_text(encoding="utf-8") == wanted and shutil.which("python", path=BIN):
        return
    say(f"Installing into {VENV} ({'an' if gpu else 'no'} NVIDIA GPU found). This takes a few minutes, once.")
    create_venv()
    stamp.unlink(missing_ok=True)
    if not install(constraints, gpu):
        sys.exit("The installation failed; pip's messages are above.")
    stamp.write_text(wanted, encoding="utf-8")
    if gpu:
        warn_if_gpu_is_unusable()


def run_pipeline(arguments: list[str]) -> int:
    status = python("stages/reachable.py")
    if status != UNREACHABLE:
        return status or python(*REPRO, *arguments)
    say(f"The corpora cannot be reached, so this runs the SAMPLE preset in {SAMPLE.name}/ instead.")
    status = python("-m", "ohae.cli.main", "init", SAMPLE, "--preset", "sample") or python(
        *REPRO, *arguments, cwd=SAMPLE
    )
    if not status:
        say(f"SAMPLE results, which mean nothing, are in {SAMPLE / 'metrics' / 'README.md'}.")
        say("For real ones, connect to the internet or set OHAE_MIRROR, and run this again.")
    return status


def ship_packaged_model() -> None:
    """Replace the model that ships inside the package with the one that the pipeline made."""
    made, shipped = ROOT / "data/models/packaged", ROOT / "src/ohae/packaged"
    if not (made / "ohae.json").is_file():
        sys.exit(f"{made} has no model yet. Run `python3 run.py` or `dvc pull` first.")
    if shipped.exists():
        shutil.rmtree(shipped)
    # Without their permissions, since DVC may keep its outputs read-only.
    shutil.copytree(made, shipped, copy_function=shutil.copyfile)
    say(f"Copied the model into {shipped}. Commit it together with dvc.lock.")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ohae needs Python 3.11 or later.")
    parser = argparse.ArgumentParser(
        usage=f"%(prog)s [{' | '.join(JOBS)}] [argument ...]",
        description=__doc__,
        epilog="The default job is repro. Other arguments, such as a stage's name, go to `dvc repro` or pytest. "
        "The job package copies the pipeline's small model into src/ohae/packaged.",
        allow_abbrev=False,
    )
    _, rest = parser.parse_known_args(arguments)
    job = next((argument for argument in rest if not argument.startswith("-")), None)
    if job in JOBS:
        rest.remove(job)
    if job == "package":
        if rest:
            parser.error("package takes no argument. To run the stage of that name, write `repro package`.")
        ship_packaged_model()
        return 0
    set_up()
    if job == "test":
        return python("-m", "pytest", "--numprocesses", "2", "--dist", "loadfile", "--no-loadscope-reorder", *rest)
    return 0 if job == "setup" else run_pipeline(rest)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
