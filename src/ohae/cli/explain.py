"""`ohae explain`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ohae.cli.options import HateLabelsOption, ModelArgument, TaskOption


def explain(
    model: ModelArgument,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A sentence or a short comment.")],
    also: Annotated[
        list[str] | None, typer.Option(metavar="MODEL", help="Another model to draw beside it. Repeat for more.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each model.")] = False,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw into an .html, .png or .svg file.")] = None,
    neighbours: Annotated[int, typer.Option(min=0, help="Tokens redrawn on each side. 0 is plain occlusion.")] = 10,
    samples: Annotated[int, typer.Option(min=0, help="Redrawn contexts for each phrase.")] = 10,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the contexts.")] = 0,
    hate_labels: HateLabelsOption = None,
    task: TaskOption = None,
) -> None:
    """Show which words and phrases of a text push a model towards hate, and which away from it."""
    from ohae.explain.limits import check_explainable, check_sampling

    check_explainable(text)
    check_sampling(neighbours, samples, seed)

    from rich.console import Console

    from ohae.explain import hierarchy
    from ohae.models.detector import open_detector
    from ohae.report.explanation_drawing import Drawing, check_drawable
    from ohae.report.explanation_terminal import print_explanations

    if output:
        check_drawable(output)
    explanations = []
    for detector in [open_detector(name, hate_labels, task) for name in (model, *(also or ()))]:
        if detector.sampler is None and neighbours and samples:
            typer.echo(f"{detector.name} has no context sampler, so it is explained by plain occlusion.", err=True)
        explanations.append(hierarchy.explain(detector, text, neighbours=neighbours, samples=samples, seed=seed))

    if output:
        Drawing(tuple(explanations)).save(output)
        typer.echo(f"Wrote {output}.", err=True)
    if as_json:
        for explanation in explanations:
            typer.echo(json.dumps(asdict(explanation), ensure_ascii=False))
    elif not output:
        print_explanations(explanations, Console())
