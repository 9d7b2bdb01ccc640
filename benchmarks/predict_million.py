"""`ohae predict` with the packaged model on 1,000,000 rows, and on 100,000. Does its memory level off?"""

import random
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.harness import USERS_ENVIRONMENT, Result, compared
from benchmarks.project import comments, made, texts_of
from ohae.pipeline import layout

ROWS = 1_000_000


def benchmark() -> Result:
    tenth, whole = _cost(ROWS // 10), _cost(ROWS)
    return compared(ROWS / whole["seconds"], ROWS // 10 / tenth["seconds"], "rows") | {
        "peer_is": "no peer, but the same command on a tenth of the rows",
        "whole": whole,
        "tenth": tenth,
        "memory_growth": whole["peak_mb"] / tenth["peak_mb"],
    }


def _cost(rows: int) -> dict[str, float]:
    """The memory is that of the command and its workers together."""
    # Texts of varied length that hardly ever repeat, since a repeated text is scored once.
    words, draw = " ".join(texts_of(comments("train"))).split(), random.Random(0)
    lines = (" ".join(draw.choices(words, k=draw.randint(2, 12))) for _ in range(rows))
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        (texts := Path(folder, "texts.txt")).write_text("\n".join(lines), encoding="utf-8")
        arguments: list[str | Path] = [sys.executable, "-m", "ohae.cli.main", "predict", made(layout.PACKAGED), texts]
        started, peak = time.perf_counter(), 0
        command = psutil.Popen(arguments, stdout=output, env=USERS_ENVIRONMENT)
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [command, *command.children(recursive=True)]))
            time.sleep(0.1)
        taken = time.perf_counter() - started
        output.seek(0)
        if (printed := sum(1 for _ in output)) != rows:
            raise RuntimeError(f"ohae predict printed {printed} rows of {rows}")
    return {"seconds": taken, "peak_mb": peak / 10**6}
