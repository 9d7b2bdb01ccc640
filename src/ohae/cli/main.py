"""The `ohae` command. Commands import their libraries when they run, so that `--help` is quick."""

import gc
import io
import logging
import os
import signal
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import ohae
from ohae.errors import OhaeError
from ohae.missing_library import explaining_missing_library
from ohae.models.encoder import quieten_hugging_face
from ohae.threads import limit_threads

COMMANDS = {
    "predict": None,
    "calibrate": None,
    "label": None,
    "train": None,
    "serve": None,
    "explain": None,
    "export": "torch",
    "audit": "sklearn",
    "review": "dvc",
    "compare": "dvc",
    "paper": "dvc",
    "preset": "dvc",
    "init": "dvc",
}
"""Each is the function of its name in the module of its name. Help lists it only if the library given is installed."""

# What a shell reports for a command that SIGPIPE ended. Status 1 is kept for a failed gate.
_CLOSED_PIPE = 141

_PLAIN: dict[str, Any] = {"add_completion": False, "rich_markup_mode": None, "pretty_exceptions_enable": False}


class _OnDemand(TyperGroup):
    """Builds only the command that is run."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [name for name, library in COMMANDS.items() if library is None or find_spec(library)]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            # Typer looks here for a name to suggest.
            self.commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
            return None
        alone = typer.Typer(**_PLAIN)
        alone.command(cmd_name)(getattr(import_module(f"ohae.cli.{cmd_name}"), cmd_name))
        return typer.main.get_command(alone)


app = typer.Typer(cls=_OnDemand, no_args_is_help=True, **_PLAIN)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"ohae {ohae.__version__}")
        raise typer.Exit


@app.callback()
def _ohae(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Korean hate-speech classifiers that do not mistake a mention of a group for an attack on it."""


def main() -> None:
    _fill_closed_streams()
    # On Windows a pipe would use the ANSI code page. A lone surrogate's backslash escape is valid JSON.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("ohae")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    quieten_hugging_face()
    _prepare_process()
    try:
        # Left to itself, Typer adds three lines of usage to an error.
        with explaining_missing_library():
            status = app(sys.argv[1:] or ["--help"], prog_name="ohae", standalone_mode=False)
        sys.stdout.flush()
    except SystemExit as stop:
        # Typer and rich both answer a closed pipe by exiting with status 1.
        status = _CLOSED_PIPE if isinstance(stop.__context__, BrokenPipeError) else stop.code
    except BrokenPipeError:
        status = _CLOSED_PIPE
    except typer.Abort:
        status = 130
    except (OhaeError, OSError, typer.TyperException) as error:
        message = error.format_message() if isinstance(error, typer.TyperException) else str(error)
        log.error("error: %s", " ".join(message.splitlines()))
        status = 2
    _drop_unwritable_output()
    gc.freeze()  # Or Python would search every library's objects for garbage on its way out.
    sys.exit(status)


def _prepare_process() -> None:
    # As an exception, a request to stop removes whatever is half written.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Pydantic would read every installed package's metadata in search of plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Imports and batches make many objects and little cyclic garbage, so the usual threshold only wastes time.
    gc.set_threshold(100_000)
    # Ray gives each worker its own share of the CPUs.
    if not os.environ.get("OHAE_RAY"):
        limit_threads()


def _fill_closed_streams() -> None:
    """Python has None for a closed stream. Opened the wrong way round, input and results fail with an OSError."""
    for name, access, mode in (("stdin", os.O_WRONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8"))


def _drop_unwritable_output() -> None:
    """Python would try it again at exit, print the error and change the status."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    main()
