"""Listening, in one process or several, and what signals do to them."""

import gc
import ipaddress
import logging
import multiprocessing
import os
import queue
import re
import shutil
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI
from prometheus_client.multiprocess import mark_process_dead
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from ohae.errors import OhaeError
from ohae.serve.app import create_app
from ohae.serve.limits import Limits
from ohae.serve.loaded import Loaded, Sources
from ohae.serve.metrics import SHARED_FOLDER
from ohae.serve.service import Service

log = logging.getLogger(__name__)

KEY_VARIABLE = "OHAE_API_KEY"
_BACKLOG = 2048
# Longer than the minute for which proxies keep a connection, so that none is closed just as it is used again.
_KEEP_ALIVE_SECONDS = 75
# A short request gives up the interpreter dozens of times, and beside a busy thread waits this long for it each time.
_SWITCH_SECONDS = 0.0005
_RETRY_SECONDS = 5
_ORIGIN = re.compile(r"https?://(\[[\da-f:]+]|[a-z\d.-]+)(:\d+)?")


def serve(sources: Sources, limits: Limits, host: str, port: int, workers: int, origins: Sequence[str] = ()) -> None:
    """Answer requests until SIGTERM or SIGINT."""
    worker = _Worker(sources, limits, _api_key(), list(map(_origin, origins)))
    hang_ups = _hang_ups()
    loaded = sources.open()
    with listening(host, port) as listener:
        _announce(listener, loaded, worker.key)
        if workers == 1:
            app = worker.app(loaded, hang_ups)
            del loaded  # Or it would stay in memory after a reload.
            _run_here(uvicorn_config(lambda: app, limits), listener)
        else:
            del loaded  # Each worker opens its own.
            _run_workers(worker, workers, listener)


def listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, TypeError) as error:
        raise OhaeError(f"cannot listen on {host} port {port}: {getattr(error, 'strerror', None) or error}") from None
    # Connections inherit this. Without it, a reply's body can wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def uvicorn_config(make_app: Callable[[], FastAPI], limits: Limits, workers: int = 1) -> uvicorn.Config:
    return uvicorn.Config(
        make_app,
        factory=True,
        workers=workers,
        # uvloop is no quicker here, and in a flood it is slower to accept connections, so refusals come late.
        loop="asyncio",
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=limits.stopping_seconds,
        # A worker that is importing PyTorch on a busy machine is slow to answer, and is not hung.
        timeout_worker_healthcheck=60,
        # Perspective's clients put the key in the address, which the access log and the WebSocket log would print.
        access_log=False,
        ws="none",
        log_config=None,
        server_header=False,
    )


def _api_key() -> str | None:
    if (key := os.environ.get(KEY_VARIABLE)) is None:
        return None
    # An empty key is most likely a secret that failed to arrive, so it does not leave the server open.
    if not (key := key.strip()) or not all("!" <= character <= "~" for character in key):
        raise OhaeError(f"{KEY_VARIABLE} must be ASCII with no spaces, and not empty: unset it to ask for no key")
    return key


def _origin(given: str) -> str:
    """As a browser sends it."""
    if not _ORIGIN.fullmatch(origin := given.lower().removesuffix("/")):
        raise OhaeError(f"--allow-origin {given}: give a site's address with no path, such as https://example.com")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def _announce(listener: socket.socket, loaded: Loaded, key: str | None) -> None:
    host, port = listener.getsockname()[:2]
    log.info("Serving %s on http://%s:%d", loaded.source, f"[{host}]" if ":" in host else host, port)
    for notice in loaded.notices():
        log.info("%s", notice)
    if not key and not ipaddress.ip_address(host).is_loopback:
        log.warning("Anyone who can reach this address can use it: set %s to ask for a key.", KEY_VARIABLE)


def _hang_ups() -> "queue.SimpleQueue[int]":
    """From now on SIGHUP is queued, and does not end the process."""
    signals: queue.SimpleQueue[int] = queue.SimpleQueue()
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, lambda number, _: signals.put(number))
    return signals


@dataclass
class _Worker:
    """What a process needs in order to serve. It holds the model's name, not the model, so it can be sent to one."""

    sources: Sources
    limits: Limits
    key: str | None
    origins: Sequence[str]
    is_replacement: bool = False

    def app(self, loaded: Loaded, hang_ups: "queue.SimpleQueue[int]") -> FastAPI:
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.freeze()  # Or each full collection would go through all the libraries' objects, while every request waits.
        logging.getLogger("ohae.tables").setLevel(logging.ERROR)  # Warnings about a file go to whoever sent it.
        service = Service(loaded, self.limits)

        def reload_on_request() -> None:
            while hang_ups.get():
                service.reload(self.sources)

        threading.Thread(target=reload_on_request, daemon=True).start()
        return create_app(service, self.key, self.origins)

    def __call__(self) -> FastAPI:
        """Runs in a new process."""
        hang_ups = _hang_ups()
        logging.getLogger("ohae").addHandler(logging.StreamHandler())
        logging.getLogger("ohae").setLevel(logging.INFO)
        threading.Thread(target=_end_with_parent, daemon=True).start()
        try:
            return self.app(self.sources.open(), hang_ups)
        except OhaeError as error:
            log.error("error: %s", error)
        if not self.is_replacement:
            raise SystemExit(STARTUP_FAILURE)  # This stops the server.
        # The files have been damaged since the start. The other workers go on with what they loaded.
        time.sleep(_RETRY_SECONDS)
        raise SystemExit(1)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(os.environ[SHARED_FOLDER], ignore_errors=True)
        signal.raise_signal(signal.SIGTERM)


class _Supervisor(Multiprocess):
    def handle_hup(self) -> None:
        """Each worker reloads in place. Replacing it would close connections that clients are about to use."""
        for process in self.processes:
            if process.pid and process.exitcode is None:
                os.kill(process.pid, signal.SIGHUP)

    def init_processes(self) -> None:
        super().init_processes()
        self.config.app.is_replacement = True  # type: ignore[union-attr]

    def keep_subprocess_alive(self) -> None:
        before = {process.pid for process in self.processes}
        super().keep_subprocess_alive()
        for pid in before - {process.pid for process in self.processes}:
            mark_process_dead(pid)  # type: ignore[no-untyped-call]


def _run_here(config: uvicorn.Config, listener: socket.socket) -> None:
    server = uvicorn.Server(config)
    # Once it has shut down, uvicorn sends the signal again, which would end the process with a failing status.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
    server.run([listener])


def _run_workers(worker: _Worker, count: int, listener: socket.socket) -> None:
    with TemporaryDirectory(prefix="ohae-metrics-") as folder:
        os.environ[SHARED_FOLDER] = folder
        supervisor = _Supervisor(uvicorn_config(worker, worker.limits, count), [listener])
        supervisor.run()
    if any(process.exitcode == STARTUP_FAILURE for process in supervisor.processes):
        raise OhaeError("a worker could not start")
