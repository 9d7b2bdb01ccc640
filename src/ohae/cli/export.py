"""`ohae export`"""

from pathlib import Path
from typing import Annotated

import typer

from ohae.cli import options


def export(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A saved model's folder.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write. No file in it is overwritten.")],
    hate_labels: options.HateLabelsOption = None,
    task: options.TaskOption = None,
) -> None:
    """Write a model that runs without PyTorch: an encoder as ONNX, and an ensemble with all its members."""
    from ohae.models.export import export_model

    written = export_model(model, folder, hate_labels, task)
    typer.echo(f"Wrote {', '.join(written)} in {folder}.", err=True)
