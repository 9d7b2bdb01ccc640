"""Listening, in one process or several."""

import ipaddress
import logging
import os
import signal
import socket
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from ohae.errors import OhaeError
from ohae.models.detector import Detector, open_detector
from ohae.moderate.prediction import predict
from ohae.serve.app import create_app
from ohae.serve.limits import Limits
from ohae.serve.mapping import OutputMapping
from ohae.serve.metrics import SHARED_FOLDER

log = logging.getLogger(__name__)

KEY_VARIABLE = "OHAE_API_KEY"
_BACKLOG = 2048
# Longer than the minute for which proxies keep a connection, so that none is closed just as it is used again.
_KEEP_ALIVE_SECONDS = 75


@dataclass(frozen=True)
class ServedModel:
    """The model's name, not the model, so that it can be sent to a worker."""

    model: str | None = None
    hate_labels: tuple[str, ...] = ()
    task: str | None = None
    threshold: float | None = None
    quantise: bool = False

    def open(self) -> Detector:
        detector = open_detector(self.model, self.hate_labels, self.task, self.quantise)
        predict(detector, ["안녕하세요"])  # A damaged model fails here, and the first request finds everything loaded.
        return detector.at(self.threshold)


def serve(model: ServedModel, pairs: list[str], limits: Limits, host: str, port: int, workers: int) -> None:
    """Answer requests until SIGTERM or SIGINT."""
    key = _api_key()
    detector = model.open()
    mapping = OutputMapping.of(detector.thresholds, pairs)
    with listening(host, port) as listener:
        _announce(listener, detector.name, mapping, key)
        if workers == 1:
            _run_here(uvicorn_config(partial(create_app, detector, mapping, limits, key)), listener)
        else:
            del detector  # Each worker opens its own.
            _run_workers(uvicorn_config(partial(_worker_app, model, mapping, limits), workers), listener)


def listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, TypeError) as error:
        raise OhaeError(f"cannot listen on {host} port {port}: {getattr(error, 'strerror', None) or error}") from None
    # Connections inherit this. Without it, a reply's body can wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def uvicorn_config(make_app: Callable[[], FastAPI], workers: int = 1) -> uvicorn.Config:
    return uvicorn.Config(
        make_app,
        factory=True,
        workers=workers,
        # uvloop is no quicker here, and in a flood it is slower to accept connections, so refusals come late.
        loop="asyncio",
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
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


def _announce(listener: socket.socket, name: str, mapping: OutputMapping, key: str | None) -> None:
    host, port = listener.getsockname()[:2]
    log.info("Serving %s on http://%s:%d", name, f"[{host}]" if ":" in host else host, port)
    for notice in mapping.notices():
        log.info("%s", notice)
    if not key and not ipaddress.ip_address(host).is_loopback:
        log.warning("Anyone who can reach this address can use it: set %s to ask for a key.", KEY_VARIABLE)


def _run_here(config: uvicorn.Config, listener: socket.socket) -> None:
    server = uvicorn.Server(config)
    # Once it has shut down, uvicorn sends the signal again, which would end the process with a failing status.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
    server.run([listener])


def _run_workers(config: uvicorn.Config, listener: socket.socket) -> None:
    with TemporaryDirectory(prefix="ohae-metrics-") as folder:
        os.environ[SHARED_FOLDER] = folder
        supervisor = Multiprocess(config, [listener])
        supervisor.run()
    if any(process.exitcode == STARTUP_FAILURE for process in supervisor.processes):
        raise OhaeError("a worker could not start")


def _worker_app(model: ServedModel, mapping: OutputMapping, limits: Limits) -> FastAPI:
    try:
        return create_app(model.open(), mapping, limits, _api_key())
    except OhaeError as error:
        log.error("error: %s", error)
        raise SystemExit(STARTUP_FAILURE) from None  # After any other status it would be started again, for ever.
