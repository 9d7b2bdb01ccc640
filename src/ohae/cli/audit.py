"""`ohae audit`"""

from pathlib import Path
from typing import Annotated

import typer

from ohae.cli import label_options, options
from ohae.errors import OhaeError


def audit(
    model: options.OptionalModelArgument = None,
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
    min_recall: Annotated[
        float | None, typer.Option(metavar="RATE", help="Exit with status 1 if a model catches less of the hate.")
    ] = None,
    keywords: Annotated[
        list[str] | None, typer.Option("--keyword", metavar="WORD", help="A keyword of your own. Repeat for more.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Audit on this table of your labelled comments instead.")
    ] = None,
    stress_test: Annotated[bool, typer.Option("--stress-test", help="With --data, run the stress test too.")] = False,
    cases_only: Annotated[
        bool, typer.Option("--cases-only", help="Run only the behaviour suite and the contrast pairs. No download.")
    ] = False,
    language: Annotated[str, typer.Option(metavar="en|ko", help="The language of the summary and the page.")] = "en",
    column: options.ColumnOption = "text",
    label_column: label_options.LabelColumnOption = None,
    category_column: label_options.CategoryColumnOption = None,
    no_header: label_options.NoHeaderOption = False,
    hate_values: label_options.HateValuesOption = None,
    not_hate_values: label_options.NotHateValuesOption = None,
    other_labels: label_options.OtherLabelsOption = None,
    label_separator: label_options.LabelSeparatorOption = None,
    encoding: options.EncodingOption = "utf-8",
    sheet: options.SheetOption = None,
    format: options.FormatOption = None,
    hate_labels: options.HateLabelsOption = None,
    task: options.TaskOption = None,
) -> None:
    """Measure a model's false alarms and misses, and find the words behind them. Writes a page and JSON."""
    for option, limit in (("--fail-above", fail_above), ("--min-recall", min_recall)):
        if limit is not None and not 0 <= limit <= 1:
            raise OhaeError(f"{option} must be from 0 to 1, such as 0.05 for 5%, not {limit:g}")
        if limit is not None and cases_only:
            raise OhaeError(f"{option} needs your comments or the stress test, so it cannot go with --cases-only")

    from ohae.api import auditing as api_audit
    from ohae.auditing.result import checked_json_path

    json_path = checked_json_path(output, data)
    result = api_audit.audit(
        [model, *(also or ())],
        threshold=threshold,
        max_fpr=max_fpr,
        keywords=keywords or (),
        data=data,
        stress_test=stress_test,
        cases_only=cases_only,
        language=language,
        column=column,
        label_column=label_column or "label",
        category_column=category_column,
        header=not no_header,
        hate_values=hate_values,
        not_hate_values=not_hate_values,
        other_labels=other_labels,
        label_separator=label_separator,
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
    failures = [] if fail_above is None else result.above(fail_above)
    failures += [] if min_recall is None else result.below(min_recall)
    if failures:
        typer.echo("\n".join(failures), err=True)
        raise typer.Exit(1)
