"""`ohae serve`, as a process."""

import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

import ohae
from ohae.errors import OhaeError
from ohae.serve import server
from ohae.serve.limits import Limits
from support.hashed import random_hashed

KEY, COMMENT = "k3y-never-logged", "아무도 모르는 댓글"
_NOT_IN_SLIM = "torch transformers scipy sklearn konlpy kss pyarrow matplotlib dvc jinja2 pandas requests".split()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    random_hashed().save(folder)
    return folder


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM")
@pytest.mark.parametrize("workers", [1, 2])
def test_it_serves_without_the_heavy_libraries_logs_no_secret_and_stops_cleanly(model, tmp_path, workers):
    for name in _NOT_IN_SLIM:
        (tmp_path / f"{name}.py").write_text(f"raise ModuleNotFoundError(name={name!r})", encoding="utf-8")
    arguments = ["serve", model, "--port", "0", "--workers", str(workers), "--threshold", "0", "--map", "THREAT=toxic"]
    process = subprocess.Popen(
        [sys.executable, "-m", "ohae.cli.main", *arguments],
        env=os.environ | {"OHAE_API_KEY": KEY, "PYTHONPATH": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    try:
        announced = process.stdout.readline()
        [url] = re.findall(r"http://127\.0\.0\.1:\d+", announced) or pytest.fail(announced)
        # A connection for each request, so that they spread over the workers.
        with httpx.Client(base_url=url, trust_env=False, timeout=120, headers={"Connection": "close"}) as client:
            replies = [client.post(f"/v1/predict?key={KEY}", json={"texts": [COMMENT]}).json() for _ in range(20)]
            refused = client.post(f"/v1/predict?key={KEY}x", json={"texts": [COMMENT]})
            sheet = client.post(f"/v1/triage?key={KEY}&name=a.txt", content=COMMENT)
            counts = client.get("/metrics").text
    finally:
        process.send_signal(signal.SIGTERM)
        process.wait(120)
        with process.stdout:  # Not `communicate`, which would skip what `readline` has buffered.
            log = process.stdout.read()

    [expected] = ohae.load(model).predict([COMMENT], threshold=0)
    assert replies == [{"predictions": [expected.as_dict()]}] * 20
    assert (refused.status_code, sheet.status_code, process.returncode) == (401, 200, 0)
    assert "ohae_batch_texts_sum 20.0" in counts
    assert log.splitlines()[0].startswith(
        "Perspective: TOXICITY=toxic, IDENTITY_ATTACK=hate, INSULT=toxic, THREAT=toxic."
    )
    assert "Not scored, so always false and 0: harassment/threatening, " in log.splitlines()[1]
    assert len(log.splitlines()) == 2, log


@pytest.fixture
def start(model):
    """On a port that is taken, so that it ends even if it accepts the rest."""
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        yield lambda *pairs: server.serve(server.ServedModel(str(model)), list(pairs), Limits(), "127.0.0.1", port, 1)


@pytest.mark.parametrize(
    ("pair", "words"),
    [
        ("THREAT=toxic", "cannot listen on 127.0.0.1 port"),
        ("THREAT", "such as SEVERE_TOXICITY=hate"),
        ("RUDE=toxic", "such as SEVERE_TOXICITY=hate"),
        ("THREAT=profanity", "no output 'profanity'; it has hate, toxic"),
    ],
)
def test_a_mistake_is_named_before_it_starts(start, pair, words):
    with pytest.raises(OhaeError, match=words):
        start(pair)


@pytest.mark.parametrize("key", ["", " \n", "열쇠", "two words"])
def test_a_key_that_no_client_could_send_is_refused(start, monkeypatch, key):
    monkeypatch.setenv("OHAE_API_KEY", key)
    with pytest.raises(OhaeError, match="OHAE_API_KEY must be"):
        start()
