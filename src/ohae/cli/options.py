"""Arguments and options that several commands take, so that each is spelled and described once."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ohae.errors import OhaeError

if TYPE_CHECKING:
    from ohae.tables import Format


class TableFormat(StrEnum):
    csv = "csv"
    tsv = "tsv"
    json = "json"
    jsonl = "jsonl"
    parquet = "parquet"
    xlsx = "xlsx"
    txt = "txt"


def reader_format(chosen: TableFormat | None) -> "Format | None":
    return chosen.value if chosen else None


def model_and(name: str, arguments: Sequence[str]) -> tuple[str | None, str]:
    """Split `[MODEL] NAME`, such as `[MODEL] TEXT`. With no model, None stands for the packaged one."""
    if len(arguments) > 2:
        raise OhaeError(f"got {len(arguments)} arguments, but expected [MODEL] {name}: quote any that holds a space")
    return (arguments[0] if len(arguments) == 2 else None), arguments[-1]


def model_and_file(arguments: Sequence[str]) -> tuple[str | None, Path]:
    """Split a `ModelAndFileArgument`."""
    model, file = model_and("FILE", arguments)
    if model is None and file != "-" and Path(file).is_dir():
        raise OhaeError(f"{file} is a folder: if it is the MODEL, give the FILE after it")
    return model, Path(file)


def _from_0_to_1(value: float | None) -> float | None:
    # Typer's own range check lets NaN through.
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter(f"{value} is not from 0 to 1")
    return value


OptionalModelArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[MODEL]",
        help="A saved model's folder, or a Hugging Face classifier's name or folder. Default: the packaged model.",
    ),
]
ModelAndFileArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="[MODEL] FILE",
        help="MODEL is a saved model's folder or a Hugging Face classifier, and by default the packaged model. "
        "FILE is a table, a text per line, or - for standard input.",
    ),
]
ThreadsOption = Annotated[
    int | None, typer.Option("--threads", metavar="N", help="CPU threads. Default: the CPUs that ohae may use.")
]
LanguageOption = Annotated[str, typer.Option("--language", metavar="en|ko", help="The language of a sheet's headings.")]
HateLabelsOption = Annotated[
    list[str] | None,
    typer.Option("--hate-label", metavar="LABEL", help="A label of the model that counts as hate. Repeat for more."),
]
TaskOption = Annotated[
    str | None,
    typer.Option("--task", metavar="NAME", help="A saved model's output, such as toxic, or an ensemble's task."),
]
ThresholdOption = Annotated[
    float | None,
    typer.Option("--threshold", callback=_from_0_to_1, help="Flag scores of at least this. Default: the model's own."),
]
PolicyOption = Annotated[
    str | None,
    typer.Option("--policy", metavar="FILE", help="A site's rules in TOML, or an example: children, game or reviews."),
]
SurfaceOption = Annotated[str | None, typer.Option("--surface", metavar="NAME", help="A section of the policy.")]
ColumnOption = Annotated[
    str, typer.Option("--column", metavar="NAME", help="The column of texts. In JSON, a path such as snippet.text.")
]
EncodingOption = Annotated[str, typer.Option("--encoding", metavar="NAME", help="Such as cp949 or utf-16.")]
SheetOption = Annotated[str | None, typer.Option("--sheet", metavar="NAME", help="A workbook's sheet.")]
FormatOption = Annotated[TableFormat | None, typer.Option("--format", help="Default: by the file's extension.")]
