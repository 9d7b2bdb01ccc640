"""The `ohae` command. Commands import their libraries when they run, so that `--help` is quick."""

import io
import logging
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
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="ohae", standalone_mode=False))
    except typer.Abort:
        sys.exit(130)
    except (OhaeError, OSError, typer.TyperException) as error:
        message = error.format_message() if isinstance(error, typer.TyperException) else str(error)
        log.error("error: %s", " ".join(message.splitlines()))
        sys.exit(2)


if __name__ == "__main__":
    main()
