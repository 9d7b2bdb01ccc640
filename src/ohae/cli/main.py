"""The `ohae` command. Commands import their libraries when they run, so that `--help` is quick."""

import io
import logging
import os
import sys

import typer

from ohae.cli.audit import audit
from ohae.cli.compare import compare
from ohae.cli.explain import explain
from ohae.cli.export import export
from ohae.cli.init import init
from ohae.cli.predict import predict
from ohae.cli.preset import preset
from ohae.cli.review import review
from ohae.errors import OhaeError
from ohae.models.quiet import quieten_hugging_face

# What a shell reports for a command that SIGPIPE ended. Status 1 is kept for a failed gate.
_CLOSED_PIPE = 141

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(predict)
app.command()(export)
app.command()(explain)
app.command()(audit)
app.command()(review)
app.command()(compare)
app.command()(preset)
app.command()(init)


@app.callback()
def _ohae() -> None:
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
    try:
        # Left to itself, Typer adds three lines of usage to an error.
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
    sys.exit(status)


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
