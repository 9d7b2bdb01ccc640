"""Training and scoring beside one other busy process, against the same on a quiet machine."""

import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial

import ohae
from benchmarks.harness import USERS_ENVIRONMENT, Result, compared, seconds
from benchmarks.project import baseline, comments, made, one_epoch, rounds_of_comments
from ohae.outputs import HATE
from ohae.pipeline import layout

ROWS, VALID_ROWS = 320, 64


def benchmark() -> Result:
    # In a process of its own, because how threads wait is settled when PyTorch is imported.
    command = [sys.executable, "-m", __name__, str(ROWS)]
    training, scoring = json.loads(subprocess.check_output(command, env=USERS_ENVIRONMENT))
    result: Result = training | {"peer_is": "no peer, but our own training on a quiet machine", "scoring": scoring}
    return result


def _as_a_stage(rows: int) -> list[Result]:
    from ohae.training.loop import train  # After ohae.pipeline, as in a stage.

    settings, records, valid = one_epoch(), comments("train")[:rows], comments("valid")[:VALID_ROWS]
    fit = partial(train, made(layout.encoder(settings.encoder)), [HATE], valid=valid, settings=settings, seed=0)
    model, [texts] = ohae.load(baseline()), rounds_of_comments(rows, 1)
    fit(records[: settings.batch_size])
    model.predict(texts[:8])
    return [_slowdown(partial(fit, records), len(records)), _slowdown(partial(model.predict, texts), len(texts))]


def _slowdown(work: Callable[[], object], rows: int) -> Result:
    quiet = seconds(work)
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as neighbour:
        try:
            busy = seconds(work)
        finally:
            neighbour.kill()
    return compared(rows / busy, rows / quiet, "rows") | {"times_its_quiet_time": busy / quiet}


if __name__ == "__main__":
    print(json.dumps(_as_a_stage(int(sys.argv[1]))))
