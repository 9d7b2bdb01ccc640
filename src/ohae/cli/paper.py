"""`ohae paper`"""

import logging
from pathlib import Path
from typing import Annotated

import typer

from ohae.errors import OhaeError


def paper(
    models: Annotated[
        list[str] | None,
        typer.Option("--model", metavar="NAME", help="Only this one, such as release. Repeat for more."),
    ] = None,
    figures: Annotated[
        list[str] | None,
        typer.Option("--figure", metavar="SET.NAME", help="Such as news.fpr_at_recall, in place of the headline ones."),
    ] = None,
    glosses: Annotated[
        list[str] | None, typer.Option("--gloss", metavar="KEYWORD=ENGLISH", help="For a keyword of your own.")
    ] = None,
    output: Annotated[Path, typer.Option(metavar="FOLDER", help="A new folder, or one that it wrote before.")] = Path(
        "data/paper"
    ),
) -> None:
    """Write a project's results as LaTeX, CSV and PDF, with a table of every text's scores."""
    from ohae.pipeline.paper import write_paper

    logging.getLogger("fontTools").setLevel(logging.ERROR)  # It names each table that it drops from the Korean font.
    pairs = [gloss.partition("=")[::2] for gloss in glosses or ()]
    if not all(keyword and english for keyword, english in pairs):
        raise OhaeError("--gloss takes a keyword and its English, as in 농부=farmer")
    for path in write_paper(output, models or (), figures or (), dict(pairs)):
        typer.echo(path)
