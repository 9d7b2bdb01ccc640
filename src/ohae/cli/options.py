"""Arguments and options that several commands take, so that each is spelled and described once."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ohae.corpora.tables import Format


class TableFormat(StrEnum):
    csv = "csv"
    tsv = "tsv"
    jsonl = "jsonl"
    parquet = "parquet"
    xlsx = "xlsx"
    txt = "txt"


def reader_format(chosen: TableFormat | None) -> "Format | None":
    return chosen.value if chosen else None


def _from_0_to_1(value: float | None) -> float | None:
    # Typer's own range check lets NaN through.
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter(f"{value} is not from 0 to 1")
    return value


ModelArgument = Annotated[
    str, typer.Argument(metavar="MODEL", help="A saved model's folder, or a Hugging Face classifier's name or folder.")
]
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
ColumnOption = Annotated[str, typer.Option("--column", metavar="NAME", help="The table's column of texts.")]
EncodingOption = Annotated[str, typer.Option("--encoding", metavar="NAME", help="Such as cp949 or utf-16.")]
SheetOption = Annotated[str | None, typer.Option("--sheet", metavar="NAME", help="A workbook's sheet.")]
FormatOption = Annotated[TableFormat | None, typer.Option("--format", help="Default: by the file's extension.")]
