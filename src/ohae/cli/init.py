"""`ohae init`"""

from pathlib import Path
from typing import Annotated

import typer


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    preset: Annotated[str, typer.Option(help="cpu, deep, paper, own or sample. For a new project only.")] = "cpu",
) -> None:
    """Make a project in which `dvc repro` runs, or refresh its pipeline after an upgrade."""
    from ohae.pipeline.init.presets import BEFORE_UPGRADE
    from ohae.pipeline.init.scaffold import init_project

    outcome = init_project(folder, preset)
    for name in outcome.kept:
        typer.echo(f"Kept your {name}, which differs from this release's.", err=True)
    if outcome.removed:
        typer.echo(f"Removed {len(outcome.removed)} files that only an earlier release used.", err=True)
    if BEFORE_UPGRADE in outcome.written:
        typer.echo(f"Brought your params.yaml up to date. The old one is {BEFORE_UPGRADE}.", err=True)
    elif "params.yaml" not in outcome.written:
        typer.echo("Kept your params.yaml; `ohae preset` changes its preset.", err=True)
    first = (
        "Add your comments as README.md says, then run" if preset == "own" and "README.md" in outcome.written else "Run"
    )
    typer.echo(f"Wrote {len(outcome.written)} files. {first} `dvc repro` in {folder}.", err=True)
