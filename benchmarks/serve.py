"""`ohae serve` with the packaged model against a plain FastAPI wrapper around Transformers' pipeline."""

import socket
import subprocess
import sys
import time
from asyncio import run
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from itertools import islice

import psutil

from benchmarks.harness import Result, compared
from benchmarks.project import comments
from benchmarks.serve_load import HOST, Answers, closed_loop, for_seconds, open_loop, requests_for
from ohae.errors import OhaeError

_CLIENTS = 32
_REQUESTS = 50_000
_SECONDS = 5.0
_OVERLOAD = 5
# With one text a request, the generator could not send five times the load from the same two cores.
_TEXTS_IN_OVERLOAD = 32
_STARTING_SECONDS = 90


def benchmark() -> Result:
    texts = [record.text for record in comments("train")]
    return against_peer(ours(texts), peer(texts))


def against_peer(our_figures: Result, peer_figures: Result) -> Result:
    rates = compared(our_figures["rate"], peer_figures["rate"], "requests")
    details = {name: figure for name, figure in our_figures.items() if name != "rate"}
    return rates | details | {f"peer_{name}": figure for name, figure in peer_figures.items() if name != "rate"}


def ours(texts: Sequence[str], *model: str, count: int = _REQUESTS, seconds: float = _SECONDS) -> Result:
    requests = requests_for("/v1/predict", texts)
    with serving("ohae.cli.main", "serve", *model) as (port, server):
        run(closed_loop(port, islice(requests, 10 * _CLIENTS), _CLIENTS))
        whole, memory = Answers(), []
        for _ in range(10):
            tenth = run(closed_loop(port, islice(requests, count // 10), _CLIENTS))
            memory.append(server.memory_info().rss / 10**6)
            whole.seconds += tenth.seconds
            for status, waits in tenth.waits.items():
                whole.waits[status] += waits
        return _figures(whole) | {
            "clients": _CLIENTS,
            "requests": count,
            "memory_mb": {"tenth": memory[0], "whole": memory[-1]},
            "overload": _overload(port, texts, seconds),
        }


def peer(texts: Sequence[str], seconds: float = _SECONDS) -> Result:
    """The quicker of its two routes."""
    tried = {}
    with serving("benchmarks.serve_peer") as (port, _):
        for route in ("serial", "threads"):
            requests = requests_for(f"/{route}", texts)
            run(closed_loop(port, islice(requests, 8), 4))
            tried[route] = run(closed_loop(port, for_seconds(requests, seconds), _CLIENTS))
    best = max(tried, key=lambda route: tried[route].rate)
    return _figures(tried[best]) | {"route": best}


def _figures(answers: Answers) -> Result:
    waits = {"p50_ms": answers.milliseconds(50), "p99_ms": answers.milliseconds(99)}
    return {"rate": answers.rate, **waits, "errors": answers.errors()}


def _overload(port: int, texts: Sequence[str], seconds: float) -> Result:
    """Requests a second before, during and straight after a flood."""
    requests = requests_for("/v1/predict", texts, _TEXTS_IN_OVERLOAD)
    before = run(closed_loop(port, for_seconds(requests, seconds / 2), _CLIENTS))
    flood = run(open_loop(port, requests, _OVERLOAD * before.rate, seconds))
    after = run(closed_loop(port, for_seconds(requests, seconds / 2), _CLIENTS))
    return {
        "texts_per_request": _TEXTS_IN_OVERLOAD,
        "before": before.rate,
        "offered": flood.counts.total() / seconds,
        "during": flood.rate,
        "share_of_usual_rate": flood.rate / before.rate,
        "after": after.rate,
        "refused_share": flood.counts[429] / flood.counts.total(),
        "refused_p99_ms": flood.milliseconds(99, 429),
        "answered_p99_ms": flood.milliseconds(99),
        "errors": before.errors() + flood.errors(429) + after.errors(),
    }


@contextmanager
def serving(module: str, *arguments: str) -> Iterator[tuple[int, psutil.Process]]:
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    server = subprocess.Popen([sys.executable, "-m", module, *arguments, "--port", str(port)])
    try:
        deadline = time.monotonic() + _STARTING_SECONDS
        while not _is_healthy(port):
            if server.poll() is not None or time.monotonic() > deadline:
                raise OhaeError(f"{module} did not start")
            time.sleep(0.1)
        yield port, psutil.Process(server.pid)
    finally:
        server.terminate()
        server.wait()


def _is_healthy(port: int) -> bool:
    with suppress(OSError), closing(HTTPConnection(HOST, port, timeout=5)) as connection:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    return False
