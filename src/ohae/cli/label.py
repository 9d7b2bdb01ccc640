"""`ohae label`"""

from pathlib import Path
from typing import Annotated

import typer

from ohae.cli import options


def label(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table, a text per line, or - for standard input.")],
    endpoint: Annotated[
        str,
        typer.Option(
            metavar="URL",
            help="An OpenAI-compatible API, such as http://localhost:8080/v1. The comments are sent there and nowhere "
            "else. Its key, if it needs one, goes in OHAE_LLM_KEY.",
        ),
    ],
    llm: Annotated[str, typer.Option(metavar="NAME", help="The language model, as the endpoint names it.")],
    output: Annotated[Path, typer.Option(metavar="SHEET", help="The sheet to write: .xlsx, .csv or .jsonl.")],
    guide: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your site's rules, in plain text. Default: ohae's guide.")
    ] = None,
    new_output: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A category that your guide defines. Repeat for more.")
    ] = None,
    parallel: Annotated[int, typer.Option(metavar="N", min=1, max=256, help="Requests at a time.")] = 4,
    column: options.ColumnOption = "text",
    language: options.LanguageOption = "en",
    encoding: options.EncodingOption = "utf-8",
    sheet: options.SheetOption = None,
    format: options.FormatOption = None,
) -> None:
    """Have a language model give each row a verdict, in a sheet that `ohae train` reads."""
    from ohae.moderate.labelling.endpoint import Endpoint
    from ohae.moderate.labelling.question import Question
    from ohae.moderate.labelling.sheet import write_labelled
    from ohae.tables import open_table

    if not llm.strip():
        raise typer.BadParameter("it is empty", param_hint="--llm")
    asked = Endpoint(endpoint, llm, Question.of(guide, new_output or ()))
    with open_table(file, [column], format=options.reader_format(format), encoding=encoding, sheet=sheet) as table:
        labelled, rows = write_labelled(asked, table, column, output, language=language, parallel=parallel)
    typer.echo(f"{llm} labelled {labelled:,} of {rows:,} rows. Wrote {output}.", err=True)
