"""`ohae explain`"""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ohae.cli.options import HateLabelsOption, PolicyOption, SurfaceOption, TaskOption, ThresholdOption, model_and
from ohae.errors import OhaeError

if TYPE_CHECKING:
    from ohae.models.detector import Detector


def explain(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="[MODEL] TEXT",
            help="MODEL is a saved model's folder or a Hugging Face classifier, and by default the packaged model. "
            "TEXT is a sentence or a short comment.",
        ),
    ],
    also: Annotated[
        list[str] | None, typer.Option(metavar="MODEL", help="Another model to draw beside it. Repeat for more.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each model.")] = False,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw into an .html, .png or .svg file.")] = None,
    note: Annotated[bool, typer.Option("--note", help="Print a short note in Korean, to answer an appeal.")] = False,
    threshold: ThresholdOption = None,
    policy: PolicyOption = None,
    surface: SurfaceOption = None,
    neighbours: Annotated[int, typer.Option(min=0, help="Tokens redrawn on each side. 0 is plain occlusion.")] = 10,
    samples: Annotated[int, typer.Option(min=0, help="Redrawn contexts for each phrase.")] = 10,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the contexts.")] = 0,
    hate_labels: HateLabelsOption = None,
    task: TaskOption = None,
) -> None:
    """Show which words and phrases of a text push a model towards hate, and which away from it."""
    from ohae.explain.settings import check_explainable, check_sampling

    model, text = model_and("TEXT", arguments)
    if model is None and _is_model_folder(text):
        raise OhaeError(f"{text} is a model's folder: give the TEXT to explain after it")

    def opened(name: str | None) -> "Detector":
        from ohae.models.detector import open_detector
        from ohae.moderate.policy import under_policy

        return under_policy(open_detector(name, hate_labels, task), policy, surface).at(threshold)

    if note:
        if also or as_json or output:
            raise OhaeError("--note prints one model's note as plain text, so it takes no --also, --json or --output")
        from ohae.api.model import Model

        typer.echo(Model(opened(model)).appeal(text))
        return

    check_explainable(text)
    check_sampling(neighbours, samples, seed)

    from rich.console import Console

    from ohae.explain import hierarchy
    from ohae.explain.drawing import Drawing, check_drawable
    from ohae.explain.terminal import print_explanations

    if output:
        check_drawable(output)
    explanations = []
    for detector in list(map(opened, [model, *(also or ())])):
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


def _is_model_folder(text: str) -> bool:
    with suppress(OSError):  # A comment may be too long for a file's name.
        return bool(text) and any(Path(text, name).is_file() for name in ("ohae.json", "config.json"))
    return False
