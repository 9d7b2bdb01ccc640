"""A real HTTP server on loopback, which the tests fill with pages and faults."""

import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, request: "Request") -> None:
        body = self.body.encode() if isinstance(self.body, str) else self.body
        request.send_response(self.status)
        defaults = {"Content-Type": "text/html; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in {**defaults, **self.headers}.items():
            request.send_header(name, value)
        request.end_headers()
        request.wfile.write(body)


class Request(BaseHTTPRequestHandler):
    server: "LoopbackSite"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # Clients hang up on purpose here.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        self.server.requests.append(self.path)
        self.server.agents.add(self.headers["User-Agent"])
        answers = self.server.routes.get(self.path, [Reply(status=404)])
        (answers.pop(0) if len(answers) > 1 else answers[0])(self)

    def log_message(self, *_: object) -> None:
        """Keep the test output quiet."""


Answer = Callable[[Request], None]


class LoopbackSite(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Request)
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"http://{self.host}"
        self.routes: dict[str, list[Answer]] = {}
        self.requests: list[str] = []
        self.agents: set[str] = set()
        self.stalled = threading.Event()
        self.closing = threading.Event()

    def add(self, path: str, *answers: str | Answer) -> str:
        """Give the answers in turn, then the last for ever. A string is a page. Returns the address."""
        self.routes[path] = [Reply(answer) if isinstance(answer, str) else answer for answer in answers]
        return self.url + path


@contextmanager
def serve() -> Iterator[LoopbackSite]:
    with LoopbackSite() as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.closing.set()
            site.shutdown()


@contextmanager
def no_server() -> Iterator[str]:
    """An address on loopback that refuses connections. Its port is held, so that nothing else can take it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def record_waits(monkeypatch) -> list[float]:
    """The pauses asked for from now on. They move a fake clock instead of taking time."""
    asked: list[float] = []
    monkeypatch.setattr(time, "sleep", lambda seconds: seconds and asked.append(seconds))
    monkeypatch.setattr(time, "monotonic", lambda: float(sum(asked)))
    return asked


def redirect(to: str, status: int = 302) -> Reply:
    return Reply(status=status, headers={"Location": to})


def stall(request: Request) -> None:
    request.server.stalled.set()
    request.server.closing.wait()
    request.close_connection = True


def cut_off(request: Request) -> None:
    Reply("<p>half", headers={"Content-Length": "100000"})(request)
    request.close_connection = True


def stall_in_body(request: Request) -> None:
    cut_off(request)
    stall(request)


def trickle(request: Request) -> None:
    cut_off(request)
    while not request.server.closing.wait(0.02):
        request.wfile.write(b" ")
