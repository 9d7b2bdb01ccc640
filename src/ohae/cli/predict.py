"""`ohae predict`"""

import errno
import sys
from collections.abc import Hashable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ohae.cli import options
from ohae.cli.cores import map_on_cores
from ohae.errors import OhaeError
from ohae.progress import counting_rows
from ohae.threads import limit_threads

if TYPE_CHECKING:
    from ohae.models.detector import Detector
    from ohae.moderate.prediction import Prediction
    from ohae.tables import Format


def predict(
    arguments: options.ModelAndFileArgument,
    column: options.ColumnOption = "text",
    keep: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A column to carry through. Repeat for more.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a sheet to work from: .xlsx, .csv or .jsonl.")
    ] = None,
    sort: Annotated[bool, typer.Option("--sort", help="Put the worst rows first.")] = False,
    only_flagged: Annotated[bool, typer.Option("--only-flagged", help="Leave out rows whose action is keep.")] = False,
    spans: Annotated[bool, typer.Option("--spans", help="Add the phrases behind each flag.")] = False,
    mask: Annotated[bool, typer.Option("--mask", help="Add them, and the text with those phrases hidden.")] = False,
    language: options.LanguageOption = "en",
    threshold: options.ThresholdOption = None,
    policy: options.PolicyOption = None,
    surface: options.SurfaceOption = None,
    encoding: options.EncodingOption = "utf-8",
    sheet: options.SheetOption = None,
    format: options.FormatOption = None,
    hate_labels: options.HateLabelsOption = None,
    task: options.TaskOption = None,
    quantise: Annotated[bool, typer.Option("--quantise", help="Quicker on a CPU, and a little less exact.")] = False,
    threads: options.ThreadsOption = None,
) -> None:
    """Score each row, and print it as a line of JSON or write it to a sheet."""
    model, file = options.model_and_file(arguments)
    if threads is not None:
        limit_threads(threads)
    kept = {} if output else _columns_by_key(keep or [])
    spans = spans or output is not None
    opening = model, tuple(hate_labels or ()), task, quantise, policy, surface
    job = _Job(opening, threshold, column, kept, spans, mask, only_flagged)
    if output is None:
        if language != "en":
            raise OhaeError("--language is for a sheet's headings, so it needs --output")
        _print_rows(job, file, options.reader_format(format), encoding, sheet, sort)
        return

    from ohae.moderate.sheets.triage import write_triage

    counts = write_triage(
        job.detector(),
        file,
        output,
        column=column,
        keep=keep,
        sort=sort,
        only_flagged=only_flagged,
        mask=mask,
        language=language,
        format=options.reader_format(format),
        encoding=encoding,
        sheet=sheet,
        score=partial(map_on_cores, job.predictions),
    )
    typer.echo(f"Flagged {counts.flagged:,} of {counts.read:,} rows. Wrote {counts.written:,} to {output}.", err=True)


@dataclass(frozen=True)
class _Job:
    """From rows to what is printed. It holds the model's name, not the model, so it can be sent to another process."""

    opening: tuple[Hashable, ...]
    """The arguments of `open_once`."""
    threshold: float | None
    column: str
    kept: dict[str, str]
    spans: bool = False
    mask: bool = False
    only_flagged: bool = False

    def detector(self) -> "Detector":
        from ohae.moderate.prediction import open_once

        return open_once(*self.opening).at(self.threshold)

    def predictions(self, texts: Sequence[str]) -> list["Prediction"]:
        from ohae.moderate.prediction import predict

        results = predict(detector := self.detector(), texts)
        if not (self.spans or self.mask):
            return results
        from ohae.moderate.spans.flagged import with_spans

        return with_spans(detector, results, self.mask)

    def fields(self, rows: Sequence[Mapping[str, str]]) -> list[dict[str, Any]]:
        from ohae.moderate.prediction import needs_a_look

        results = self.predictions([cells[self.column] for cells in rows])
        return [
            {key: cells[name] for key, name in self.kept.items()} | result.as_dict() if self.kept else result.as_dict()
            for cells, result in zip(rows, results, strict=True)
            if not self.only_flagged or needs_a_look(result)
        ]

    def __call__(self, rows: Sequence[Mapping[str, str]]) -> str:
        from ohae.moderate.prediction import json_lines

        return json_lines(self.fields(rows))


def _print_rows(job: _Job, file: Path, format: "Format | None", encoding: str, sheet: str | None, sort: bool) -> None:
    from ohae.cli.pipe import watching_standard_input
    from ohae.moderate.prediction import in_batches, json_lines
    from ohae.tables import STANDARD_INPUT, read_table

    job.detector()  # Refuses a bad model at once, even if there are no rows.
    kept = list(job.kept.values())
    is_stream = file == STANDARD_INPUT and format not in ("xlsx", "parquet") and not sort
    with watching_standard_input() if is_stream else nullcontext() as pipe:
        format = format or (pipe.early_format([job.column], encoding) if pipe else None)
        rows = read_table(file, [job.column], carried=kept, format=format, encoding=encoding, sheet=sheet)
        cells = (row.cells for row in rows)
        batches = in_batches(cells, lambda each: sum(map(len, each.values())), pipe.must_wait if pipe else None)
        # Where the rows themselves scroll past, a bar would only tear them.
        counted = counting_rows(batches, sort or not sys.stdout.isatty())
        if sort:
            from ohae.moderate.sheets.sheet import worst_first

            scored = worst_first(({}, fields) for batch in map_on_cores(job.fields, counted) for fields in batch)
            for batch in in_batches((fields for _, fields in scored), lambda fields: len(fields["text"])):
                _print(json_lines(batch))
        else:
            for lines in map_on_cores(job, counted, at_once=pipe is not None):
                _print(lines)


def _columns_by_key(keep: Sequence[str]) -> dict[str, str]:
    from ohae.moderate.prediction import Prediction

    kept = {f"input_{name}" if name in Prediction.__dataclass_fields__ else name: name for name in keep}
    if lost := [name for name in keep if name not in kept.values()]:
        name = lost[0].removeprefix("input_")
        raise OhaeError(f"--keep {name} is printed as input_{name}, so it cannot go with --keep input_{name}")
    return kept


def _print(lines: str) -> None:
    try:
        print(lines, end="", flush=True)
    except OSError as error:
        # Typer ends quietly on a closed pipe, which Windows reports under another number.
        if error.errno == errno.EINVAL:
            raise OSError(errno.EPIPE, "the pipe is closed") from error
        raise
