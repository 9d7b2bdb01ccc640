"""`ohae calibrate`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ohae.cli import label_options, options
from ohae.errors import OhaeError
from ohae.threads import limit_threads


def calibrate(
    arguments: options.ModelAndFileArgument,
    max_fpr: Annotated[
        float | None,
        typer.Option(
            metavar="RATE", help="The share of harmless texts that may be flagged. Default: as last, or 0.02."
        ),
    ] = None,
    review_fpr: Annotated[
        float | None, typer.Option(metavar="RATE", help="A higher share, for a second level that a person reviews.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for the model with its thresholds and lists.")
    ] = None,
    policy: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A policy file, which may be new, to write the thresholds into.")
    ] = None,
    surface: options.SurfaceOption = None,
    force: label_options.ForceOption = False,
    allow: Annotated[
        list[str] | None, typer.Option(metavar="PHRASE", help="A phrase that never counts. Repeat for more.")
    ] = None,
    block: Annotated[
        list[str] | None, typer.Option(metavar="PHRASE", help="A phrase that always flags. Repeat for more.")
    ] = None,
    allow_file: Annotated[Path | None, typer.Option(metavar="FILE", help="Allowed phrases, one on each line.")] = None,
    block_file: Annotated[Path | None, typer.Option(metavar="FILE", help="Blocked phrases, one on each line.")] = None,
    to_label: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="Set no threshold, but write the rows most worth labelling.")
    ] = None,
    rows: Annotated[int, typer.Option(metavar="N", help="How many rows --to-label writes.")] = 600,
    language: options.LanguageOption = "en",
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
    hate_labels: options.HateLabelsOption = None,
    task: options.TaskOption = None,
    threads: options.ThreadsOption = None,
) -> None:
    """Set thresholds for your site, from its labelled comments or from harmless ones alone."""
    model, file = options.model_and_file(arguments)
    if to_label and (output or no_header):
        raise OhaeError(f"--to-label cannot go with {'--output' if output else '--no-header'}")
    limit_threads(threads)

    from ohae.api import calibrating as api_calibrate
    from ohae.models.detector import open_detector
    from ohae.moderate.policy import under_policy
    from ohae.moderate.sheets.to_label import write_rows_to_label

    allowed, blocked = _phrases(allow, allow_file), _phrases(block, block_file)
    if to_label:
        detector = under_policy(open_detector(model, hate_labels, task), policy, surface)
        written = write_rows_to_label(
            api_calibrate.with_lists(detector, allowed, blocked),
            file,
            to_label,
            rows=rows,
            column=column,
            language=language,
            format=options.reader_format(format),
            encoding=encoding,
            sheet=sheet,
        )
        typer.echo(f"Wrote {written:,} rows to {to_label}. Fill in their verdicts, and calibrate on it.", err=True)
        return

    calibration = api_calibrate.calibrate(
        file,
        model,
        max_fpr=max_fpr,
        review_fpr=review_fpr,
        output=output,
        policy=policy,
        surface=surface,
        force=force,
        allow=allowed,
        block=blocked,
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
        hate_labels=hate_labels,
        task=task,
    )
    typer.echo(calibration.summary())
    unsaved = "Nothing was saved: --output DIR writes a model, and --policy FILE a policy."
    typer.echo(f"Wrote {output or policy}." if output or policy else unsaved, err=True)


def _phrases(given: Sequence[str] | None, file: Path | None) -> list[str]:
    from ohae.moderate.prediction import has_content

    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines() if file else []
    except UnicodeError:
        raise OhaeError(f"{file} is not UTF-8 text: save it as UTF-8") from None
    return [*(given or ()), *filter(has_content, lines)]
