"""The options of the commands that read labelled comments. Most fill a `LabelledLayout`."""

from typing import Annotated

import typer

LabelColumnOption = Annotated[
    str | None,
    typer.Option("--label-column", metavar="NAME", help="The column of labels. Default: label, or a sheet's verdict."),
]
CategoryColumnOption = Annotated[
    str | None, typer.Option("--category-column", metavar="NAME", help="Give figures for each value of this column.")
]
NoHeaderOption = Annotated[
    bool, typer.Option("--no-header", help="The table has no header. Name columns by number; the defaults are 1 and 2.")
]
HateValuesOption = Annotated[
    list[str] | None,
    typer.Option("--hate-value", metavar="VALUE", help="A label that means hate. Default: hate, 1, true."),
]
NotHateValuesOption = Annotated[
    list[str] | None,
    typer.Option("--not-hate-value", metavar="VALUE", help="A label that means harmless. Default: not_hate, 0, false."),
]
OtherLabelsOption = Annotated[
    str | None,
    typer.Option("--other-labels", metavar="hate|not_hate", help="What every other label means. Default: an error."),
]
LabelSeparatorOption = Annotated[
    str | None,
    typer.Option("--label-separator", metavar="MARK", help="Splits a cell into several labels or categories."),
]
ForceOption = Annotated[
    bool, typer.Option("--force", help="Save even a result that fails the check on the built-in reference texts.")
]
