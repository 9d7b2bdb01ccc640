"""`ohae audit`"""

from pathlib import Path
from typing import Annotated

import typer

from ohae.cli import options
from ohae.errors import OhaeError


def audit(
    model: options.ModelArgument,
    also: Annotated[
        list[str] | None, typer.Option(metavar="MODEL", help="Another model to compare with it. Repeat for more.")
    ] = None,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="The page to write. The JSON goes beside it, ending in .json.")
    ] = Path("audit.html"),
    threshold: options.ThresholdOption = None,
    max_fpr: Annotated[
        float | None, typer.Option(metavar="RATE", help="Find the threshold for this false-alarm budget, as in 0.05.")
    ] = None,
    fail_above: Annotated[
        float | None, typer.Option(metavar="RATE", help="Exit with status 1 if a false positive rate is higher.")
    ] = None,
    keywords: Annotated[
        list[str] | None, typer.Option("--keyword", metavar="WORD", help="A keyword of your own. Repeat for more.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Audit on this table of your labelled comments instead.")
    ] = None,
    stress_test: Annotated[bool, typer.Option("--stress-test", help="With --data, run the stress test too.")] = False,
    column: options.ColumnOption = "text",
    label_column: Annotated[str, typer.Option(metavar="NAME", help="The table's column of labels.")] = "label",
    hate_values: Annotated[
        list[str] | None,
        typer.Option("--hate-value", metavar="VALUE", help="Means hate in that column. Default: hate, 1, true."),
    ] = None,
    not_hate_values: Annotated[
        list[str] | None,
        typer.Option("--not-hate-value", metavar="VALUE", help="Means harmless there. Default: not_hate, 0, false."),
    ] = None,
    encoding: options.EncodingOption = "utf-8",
    sheet: options.SheetOption = None,
    format: options.FormatOption = None,
    hate_labels: options.HateLabelsOption = None,
    task: options.TaskOption = None,
) -> None:
    """Measure a model's false alarms and find the words behind them. Writes a page and JSON."""
    if output.suffix.lower() != ".html":
        raise OhaeError(f"--output {output}: the page's name ends in .html")
    json_path = output.with_suffix(".json")
    if data and data.resolve() in (output.resolve(), json_path.resolve()):
        raise OhaeError(f"the audit would overwrite {data}: choose another --output")
    if fail_above is not None and not 0 <= fail_above <= 1:
        raise OhaeError(f"--fail-above must be from 0 to 1, such as 0.05 for 5%, not {fail_above:g}")

    from ohae import api

    result = api.audit(
        [model, *(also or ())],
        threshold=threshold,
        max_fpr=max_fpr,
        keywords=keywords or (),
        data=data,
        stress_test=stress_test,
        column=column,
        label_column=label_column,
        hate_values=hate_values,
        not_hate_values=not_hate_values,
        encoding=encoding,
        sheet=sheet,
        format=options.reader_format(format),
        hate_labels=hate_labels,
        task=task,
    )
    result.write_html(output)
    result.write_json(json_path)
    typer.echo(result.summary())
    typer.echo(f"Wrote {output} and {json_path}.", err=True)
    if fail_above is not None and (failures := result.above(fail_above)):
        typer.echo("\n".join(failures), err=True)
        raise typer.Exit(1)
