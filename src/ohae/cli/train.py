"""`ohae train`"""

from pathlib import Path
from typing import Annotated

import typer

from ohae.cli import label_options, options


def train(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table of labelled comments, or a corrected sheet.")],
    output: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder for the model.")],
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="MODEL", help="A saved model or a checkpoint. Default: the packaged model."),
    ] = None,
    new_outputs: Annotated[
        list[str] | None,
        typer.Option("--new-output", metavar="NAME", help="A category of your own, such as spam. Repeat for more."),
    ] = None,
    task: Annotated[
        str | None, typer.Option(metavar="NAME", help="The output that 1 and 0 mean. Default: the new one, or hate.")
    ] = None,
    force: label_options.ForceOption = False,
    hold_out: Annotated[float, typer.Option(metavar="SHARE", help="The share of rows that measure the change.")] = 0.2,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides the held-out rows, and seeds fine-tuning.")] = 0,
    keep_weights: Annotated[
        bool, typer.Option("--keep-weights", help="Add corrections to a saved encoder or blend; do not fine-tune it.")
    ] = False,
    epochs: Annotated[int | None, typer.Option(metavar="N", help="For fine-tuning an encoder. Default: 3.")] = None,
    learning_rate: Annotated[
        float | None, typer.Option(metavar="RATE", help="For fine-tuning an encoder. Default: 0.00005.")
    ] = None,
    column: options.ColumnOption = "text",
    label_column: label_options.LabelColumnOption = None,
    no_header: label_options.NoHeaderOption = False,
    hate_values: label_options.HateValuesOption = None,
    not_hate_values: label_options.NotHateValuesOption = None,
    other_labels: label_options.OtherLabelsOption = None,
    label_separator: label_options.LabelSeparatorOption = None,
    encoding: options.EncodingOption = "utf-8",
    sheet: options.SheetOption = None,
    format: options.FormatOption = None,
) -> None:
    """Teach a model your labels or corrections, and print how it did before and after."""
    from ohae.api import training as api_train

    given = {"epochs": epochs, "learning_rate": learning_rate}
    model = api_train.train(
        file,
        output=output,
        start=start,
        task=task,
        new_outputs=new_outputs or (),
        force=force,
        hold_out=hold_out,
        seed=seed,
        keep_weights=keep_weights,
        settings={key: value for key, value in given.items() if value is not None},
        quiet=True,
        column=column,
        label_column=label_column,
        header=not no_header,
        hate_values=hate_values,
        not_hate_values=not_hate_values,
        other_labels=other_labels,
        label_separator=label_separator,
        encoding=encoding,
        sheet=sheet,
        format=options.reader_format(format),
    )
    typer.echo(model.summary)
    typer.echo(f"Wrote {output}.", err=True)
