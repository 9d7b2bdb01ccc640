import socket
import threading

import httpx
import pytest
import uvicorn

from ohae.moderate.policy import read_policy
from ohae.serve.app import create_app
from ohae.serve.limits import Limits
from ohae.serve.loaded import Loaded
from ohae.serve.server import listening, uvicorn_config
from ohae.serve.service import Service
from support.serving import WordWeights, wait_until

POLICY = """
[chat]
profanity = { action = "keep" }
toxic = { review = 0.7, hide = 0.85 }

[chat.block]
spam = ["대출 문의"]

["후기"]
toxic = { review = 0.8 }
"""


class Served:
    """A real server on loopback, on a thread of this process."""

    def __init__(self, detector=None, *, key=None, pairs=(), policy=None, shadow=None, origins=(), port=0, **limits):
        policy = policy and read_policy(policy)
        loaded = Loaded(detector or WordWeights().detector(), "v1", policy, shadow=shadow, pairs=pairs)
        self.service = Service(loaded, Limits(**limits))
        self.app = create_app(self.service, key, origins)
        listener = listening("127.0.0.1", port)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx.Client(base_url=self.url, trust_env=False, timeout=60, verify=False)
        self.get, self.post = self.client.get, self.client.post
        self.server = uvicorn.Server(uvicorn_config(lambda: self.app, self.service.limits))
        self.thread = threading.Thread(target=self.server.run, args=([listener],), daemon=True)
        self.thread.start()

    def metric(self, name):
        values = dict(line.rsplit(" ", 1) for line in self.get("/metrics").text.splitlines())
        return float(values.get(name, 0))

    def wait_for(self, name, value):
        wait_until(lambda: self.metric(name) == value)

    def send(self, path, content, length=None):
        """A connection on which a request has gone out, and nothing has been read."""
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        head = f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {length or len(content)}\r\n\r\n"
        connection.sendall(head.encode() + content)
        return connection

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
def policy(tmp_path):
    (tmp_path / "policy.toml").write_text(POLICY, encoding="utf-8")
    return tmp_path / "policy.toml"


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
