#!/usr/bin/env python3
"""Set up .venv, then run the pipeline or the tests. Needs only Python 3.11+ and git."""

from __future__ import annotations

import argparse
import ast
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
UV = "uv==0.13.15"
PIP_INSTALL = ("-m", "pip", "install", "--quiet", "--constraint", "constraints.txt")
REPRO = ("-m", "ohae.project.repro")  # `dvc repro`, with less waiting between stages.
PROJECT = ("--editable", ".[dev]")

# uv reads none of pip's configuration. Variables, unlike arguments, keep an index's password out of `ps`.
UV_VARIABLES = {
    "index-url": ["UV_INDEX_URL"],
    "extra-index-url": ["UV_EXTRA_INDEX_URL"],
    "find-links": ["UV_FIND_LINKS"],
    "trusted-host": ["UV_INSECURE_HOST"],
    "constraint": ["UV_CONSTRAINT"],
    "timeout": ["UV_HTTP_TIMEOUT"],
    "default-timeout": ["UV_HTTP_TIMEOUT"],
    "retries": ["UV_HTTP_RETRIES"],
    "no-cache-dir": ["UV_NO_CACHE"],
    "cert": ["SSL_CERT_FILE"],
    "client-cert": ["SSL_CLIENT_CERT"],
    "proxy": ["HTTP_PROXY", "HTTPS_PROXY"],
}
# pip's settings that have no say in what is installed, or from where.
INCIDENTAL = set(
    "break-system-packages cache-dir compile config-file disable-pip-version-check no-color no-input "
    "no-python-version-warning no-warn-script-location progress-bar quiet require-virtualenv root-user-action "
    "verbose".split()
)


def python(*arguments: str | Path, cwd: Path = ROOT, env: dict[str, str] = ENVIRONMENT) -> int:
    return subprocess.call([BIN / "python", *arguments], cwd=cwd, env=env)


def python_output(*arguments: str) -> str | None:
    """What the environment's Python prints, or None if it fails or is missing."""
    env = {**ENVIRONMENT, "PIP_QUIET": "0"}  # A pip that is set to be quiet lists no settings.
    try:
        return subprocess.check_output(
            [BIN / "python", *arguments], cwd=ROOT, env=env, stderr=subprocess.DEVNULL, encoding="utf-8"
        )
    except (OSError, subprocess.CalledProcessError):
        return None


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def has_nvidia_gpu() -> bool:
    smi = shutil.which("nvidia-smi")
    return smi is not None and b"GPU 0" in subprocess.run([smi, "-L"], capture_output=True).stdout


def create_venv() -> None:
    """Make .venv, or finish one that an earlier attempt left without pip."""
    if python_output("-m", "pip", "--version") is not None:
        return
    # Links to a Python that has gone are not renewed unless the folder is cleared.
    stale = (BIN / "python").is_symlink() and not (BIN / "python").exists()
    try:
        venv.create(VENV, clear=stale, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):  # Debian's venv exits.
        sys.exit(f"Cannot put pip into {VENV}. On Debian or Ubuntu, install python3-venv and run this again.")
    except OSError as error:
        sys.exit(f"Cannot create {VENV}: {error}")


def pip_settings(listing: str) -> dict[str, str]:
    """The settings that `pip install` obeys, from the output of `pip config list`."""
    lines = [line.partition("=") for line in listing.splitlines()]
    return {
        key.removeprefix(section): value
        for section in ("global.", "install.", ":env:.")  # The last wins.
        for key, _, quoted in lines
        if key.startswith(section) and (value := ast.literal_eval(quoted))
    }


def uv_environment(settings: dict[str, str]) -> dict[str, str] | None:
    """The environment in which uv follows pip's settings and no others. None if it could not follow them all."""
    if settings.keys() - UV_VARIABLES.keys() - INCIDENTAL:
        return None
    environment = {k: v for k, v in ENVIRONMENT.items() if not k.startswith("UV_") or k == "UV_CACHE_DIR"}
    # Like pip, look in every index, and not only in the first that has the package.
    environment |= {"UV_NO_CONFIG": "1", "UV_INDEX_STRATEGY": "unsafe-best-match"}
    for key, value in settings.items():
        separator = "," if key == "find-links" else " "
        environment |= dict.fromkeys(UV_VARIABLES.get(key, []), separator.join(value.split()))
    if "no-cache-dir" in settings:
        environment["UV_NO_CACHE"] = "1"  # To pip, even `false` turns the cache off.
    # Python compiles a module when it first imports it, which is far less work, unless it is forbidden to.
    compiles = settings.get("compile", "true").lower() in ("1", "true", "t", "yes", "y", "on")
    if compiles and ENVIRONMENT.get("PYTHONDONTWRITEBYTECODE"):
        environment["UV_COMPILE_BYTECODE"] = "1"
    return environment


def install_torch(constraints: str, gpu: bool, *options: str) -> bool:
    """pip chooses the build, preferring `+cpu` where its sources offer one. With a GPU, that is the last resort."""
    pin = next(line for line in constraints.splitlines() if line.startswith("torch=="))
    choices = [f"{pin},!={pin.removeprefix('torch==')}+cpu", pin] if gpu else [pin]
    return any(python(*PIP_INSTALL, *options, "--no-deps", choice) == 0 for choice in choices)


def install_with_uv(environment: dict[str, str]) -> bool:
    # Naming the very build that pip chose keeps uv from fetching another.
    version = python_output("-c", "from importlib.metadata import version; print(version('torch'))")
    if version is None or python(*PIP_INSTALL, "--only-binary", "uv", UV):
        return False
    command = ("-m", "uv", "pip", "install", "--quiet", "--python", BIN / "python", "--constraint", "constraints.txt")
    # The argument would hide the variable.
    users = [part for path in environment.get("UV_CONSTRAINT", "").split() for part in ("--constraint", path)]
    return python(*command, *users, f"torch=={version.strip()}", *PROJECT, env=environment) == 0


def install(constraints: str, gpu: bool) -> bool:
    """Install the pinned packages: with uv, which is quicker, if it can follow pip's settings, and else with pip."""
    listing = python_output("-m", "pip", "config", "list")
    environment = None if listing is None else uv_environment(pip_settings(listing))
    options = ["--no-compile"] if environment and "UV_COMPILE_BYTECODE" not in environment else []
    if not install_torch(constraints, gpu, *options):
        return False
    if environment:
        if install_with_uv(environment):
            return True
        say("uv could not install the packages, so pip will.")
    return python(*PIP_INSTALL, *PROJECT) == 0


def warn_if_gpu_is_unusable() -> None:
    # `torch.cuda.is_available()` is true even for a card that the build has no kernels for.
    if python_output("-c", "import torch; (torch.ones(1, device='cuda') + 1).item()") is None:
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
