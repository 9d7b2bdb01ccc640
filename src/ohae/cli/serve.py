"""`ohae serve`"""

from typing import Annotated

import typer

from ohae.cli import options
from ohae.serve.limits import Limits
from ohae.threads import limit_threads, thread_count


def serve(
    model: options.OptionalModelArgument = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines connect.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    workers: Annotated[int, typer.Option(metavar="N", min=1, max=64, help="Processes, each with the model.")] = 1,
    policy: options.PolicyOption = None,
    surface: options.SurfaceOption = None,
    shadow: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="A second model that scores the same texts. /metrics counts disagreements."),
    ] = None,
    origins: Annotated[
        list[str] | None,
        typer.Option(
            "--allow-origin", metavar="URL", help="Let this site's pages call from a browser. Repeat for more."
        ),
    ] = None,
    pairs: Annotated[
        list[str] | None,
        typer.Option(
            "--map",
            metavar="NAME=OUTPUT",
            help="Answer an attribute of Perspective's or a category of OpenAI's with an output. Repeat for more.",
        ),
    ] = None,
    max_texts: Annotated[int, typer.Option(metavar="N", min=1, help="Texts in one request.")] = Limits.texts,
    max_queue: Annotated[int, typer.Option(metavar="N", min=1, help="Texts waiting for a worker.")] = Limits.queue,
    threshold: options.ThresholdOption = None,
    hate_labels: options.HateLabelsOption = None,
    task: options.TaskOption = None,
    quantise: Annotated[bool, typer.Option("--quantise", help="Quicker on a CPU, and a little less exact.")] = False,
    threads: Annotated[
        int | None, typer.Option(metavar="N", help="CPU threads for each worker. Default: its share of the CPUs.")
    ] = None,
) -> None:
    """Score comments over HTTP, in our protocol, Perspective's and OpenAI's.

    Set OHAE_API_KEY to ask for a key. SIGHUP reads the model and the policy again.
    """
    if threads is None and workers > 1:
        threads = max(1, thread_count() // workers)
    limit_threads(threads)

    from ohae.serve import server
    from ohae.serve.loaded import Sources

    sources = Sources(
        model, tuple(hate_labels or ()), task, threshold, quantise, policy, surface, shadow, tuple(pairs or ())
    )
    server.serve(sources, Limits(texts=max_texts, queue=max_queue), host, port, workers, origins or ())
