"""`ohae compare`"""

from pathlib import Path
from typing import Annotated

import typer

from ohae.errors import OhaeError


def compare(
    before: Annotated[str, typer.Argument(metavar="REV", help="A branch, tag, commit, DVC experiment or `workspace`.")],
    after: Annotated[str, typer.Argument(metavar="[REV]", help="Another.")] = "workspace",
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model", metavar="NAME", help="Only this one, such as release or hate/selected. Repeat for more."
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Set the models against this one of the first REV, and not their namesakes."),
    ] = None,
    fail_on_worse: Annotated[
        bool, typer.Option("--fail-on-worse", help="Exit with status 1 if a figure is worse beyond noise.")
    ] = False,
) -> None:
    """Print, as Markdown, what changed between two revisions and whether it helped."""
    from ohae.pipeline.compare import Revision, compare_revisions
    from ohae.pipeline.judged import WORSE

    comparison = compare_revisions(Revision(Path.cwd(), before), Revision(Path.cwd(), after), models or (), against)
    print(comparison.markdown(), end="")
    if fail_on_worse:
        if any(change.verdict == WORSE for change in comparison.changes):
            raise typer.Exit(1)
        if comparison.lacks_scores:
            raise OhaeError("--fail-on-worse cannot judge a change without both revisions' scores in data/judged")
