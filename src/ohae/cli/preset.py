"""`ohae preset`"""

from pathlib import Path
from typing import Annotated

import typer

from ohae.errors import OhaeError


def preset(name: Annotated[str, typer.Argument(help="cpu, deep, paper, own or sample.")]) -> None:
    """Write a preset's values into params.yaml."""
    from ohae.pipeline.init.presets import apply_preset

    if name == "sample" and any("SAMPLE" not in f.read_text("utf-8") for f in Path("metrics/variants").glob("*.json")):
        raise OhaeError(
            "a sample run would overwrite the real figures in metrics/: use `ohae init DIR --preset sample`"
        )
    apply_preset(Path(), name)
    typer.echo(f"params.yaml is now the {name} preset. `dvc params diff` shows what changed.", err=True)
