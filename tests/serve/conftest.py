import threading
import time

import httpx
import pytest
import uvicorn

from ohae.serve.app import create_app
from ohae.serve.limits import Limits
from ohae.serve.mapping import OutputMapping
from ohae.serve.server import listening, uvicorn_config
from support.serving import WordWeights


class Served:
    """A real server on loopback, on a thread of this process."""

    def __init__(self, detector=None, *, key=None, pairs=(), **limits):
        detector = detector or WordWeights().detector()
        app = create_app(detector, OutputMapping.of(detector.thresholds, pairs), Limits(**limits), key)
        listener = listening("127.0.0.1", 0)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx.Client(base_url=self.url, trust_env=False, timeout=60, verify=False)
        self.get, self.post = self.client.get, self.client.post
        self.server = uvicorn.Server(uvicorn_config(lambda: app))
        self.thread = threading.Thread(target=self.server.run, args=([listener],), daemon=True)
        self.thread.start()

    def metric(self, name):
        values = dict(line.rsplit(" ", 1) for line in self.get("/metrics").text.splitlines())
        return float(values.get(name, 0))

    def wait_for(self, name, value):
        deadline = time.monotonic() + 60
        while self.metric(name) != value:
            assert time.monotonic() < deadline, f"{name} never became {value}"
            time.sleep(0.01)

    def stop(self):
        self.client.close()
        self.server.should_exit = True


@pytest.fixture(scope="module")
def served():
    server = Served()
    yield server
    server.stop()
    server.thread.join(60)


@pytest.fixture
def serve():
    """Starts a server with other settings."""
    servers = []

    def start(*arguments, **options):
        servers.append(Served(*arguments, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
    for server in servers:
        server.thread.join(60)
