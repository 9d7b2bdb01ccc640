"""`ohae serve`, as a process."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import httpx
import psutil
import pytest

import ohae
from ohae.errors import OhaeError
from ohae.models.levels import OutputSettings
from ohae.models.saved import set_outputs
from ohae.serve import server
from ohae.serve.limits import Limits
from ohae.serve.loaded import Sources
from support.hashed import random_hashed
from support.serving import wait_until

KEY, COMMENT = "k3y-never-logged", "아무도 모르는 댓글"
_NOT_IN_SLIM = "torch transformers scipy sklearn konlpy kss pyarrow matplotlib dvc jinja2 pandas requests".split()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    random_hashed().save(folder)
    return folder


posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM or SIGHUP")


class Command:
    """The server, with none of the libraries that the slim package lacks, and a temporary folder of its own."""

    def __init__(self, folder, *arguments):
        self.temporary, self._log = folder / "temporary", folder / "log"
        self.temporary.mkdir()
        (folder / "lacking").mkdir()
        for name in _NOT_IN_SLIM:
            (folder / "lacking" / f"{name}.py").write_text(
                f"raise ModuleNotFoundError(name={name!r})", encoding="utf-8"
            )
        paths = os.pathsep.join(filter(None, [str(folder / "lacking"), os.environ.get("PYTHONPATH")]))
        with self._log.open("wb") as log:
            self.process = psutil.Popen(
                [sys.executable, "-m", "ohae.cli.main", "serve", "--port", "0", *map(str, arguments)],
                env=os.environ | {"OHAE_API_KEY": KEY, "PYTHONPATH": paths, "TMPDIR": str(self.temporary)},
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        wait_until(lambda: "\n" in self.log)
        [self.url] = re.findall(r"http://127\.0\.0\.1:\d+", self.log) or pytest.fail(self.log)
        # A connection for each request, so that they spread over the workers.
        self.client = self.connect({"Connection": "close"})

    def connect(self, headers=None):
        options = {"trust_env": False, "verify": False, "timeout": 120}
        return httpx.Client(base_url=self.url, params={"key": KEY}, headers=headers, **options)

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def workers(self):
        return [child for child in self.process.children() if "spawn_main" in " ".join(child.cmdline())]

    def wait_for_workers(self):
        """Each makes its gauge's file once it has loaded the model."""
        wait_until(lambda: len(list(self.temporary.glob("*/gauge*"))) == 2)

    def stop(self):
        self.client.close()
        if self.process.poll() is None:
            self.process.terminate()
        return self.process.wait(120)


@pytest.fixture
def command(tmp_path):
    started = []
    yield lambda *arguments: started.append(Command(tmp_path, *arguments)) or started[-1]
    for each in started:
        each.stop()


@posix
@pytest.mark.parametrize("workers", [1, 2])
def test_it_serves_without_the_heavy_libraries_logs_no_secret_and_stops_cleanly(command, model, workers):
    running = command(model, "--workers", workers, "--threshold", 0, "--map", "THREAT=toxic", "--shadow", model)
    replies = [running.client.post("/v1/predict", json={"texts": [COMMENT]}).json() for _ in range(20)]
    refused = running.client.post("/v1/predict", params={"key": f"{KEY}x"}, json={"texts": [COMMENT]})
    sheet = running.client.post("/v1/triage", params={"name": "a.txt"}, content=f"{COMMENT}\n#NAME?")
    wait_until(lambda: re.search(r'shadow_actions_total{served="review".*} 20', running.client.get("/metrics").text))
    counts = running.client.get("/metrics").text

    [expected] = ohae.load(model).predict([COMMENT], threshold=0)
    assert [reply["predictions"] for reply in replies] == [[expected.as_dict()]] * 20
    assert (refused.status_code, sheet.status_code, running.stop()) == (401, 200, 0)
    assert 'ohae_scores_bucket{le="+Inf",output="hate",surface=""} 20.0' in counts
    _, perspective, openai = running.log.splitlines()
    assert re.match("Perspective: TOXICITY=toxic, .*THREAT=toxic", perspective)
    assert "Not scored, so always false and 0: harassment/threatening, " in openai


@posix
@pytest.mark.parametrize("workers", [1, 2])
def test_sighup_loads_a_new_model_with_no_request_lost_and_keeps_the_old_if_it_is_broken(
    command, model, tmp_path, workers
):
    folder = shutil.copytree(model, tmp_path / "live")
    set_outputs(folder, {"hate": OutputSettings(threshold=1.0), "toxic": OutputSettings(threshold=1.0)})
    running, answers, is_done = command(folder, "--workers", workers), [], False
    if workers > 1:
        running.wait_for_workers()

    def keep_asking():
        with running.connect() as client:  # One connection, which must outlive the reloads.
            while not is_done:
                reply = client.post("/v1/predict", json={"texts": [COMMENT]}).raise_for_status()
                address = reply.extensions["network_stream"].get_extra_info("client_addr")
                answers.append((address, reply.json()["model_version"], reply.json()["predictions"][0]["label"]))
                time.sleep(0.01)

    def reload(words):
        running.process.send_signal(signal.SIGHUP)
        wait_until(lambda: running.log.count(words) == workers)
        count = len(answers)
        wait_until(lambda: len(answers) > count + 1 or asking.done())

    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(keep_asking)
        try:
            wait_until(lambda: answers or asking.done())
            set_outputs(folder, {"hate": OutputSettings(threshold=0.0), "toxic": OutputSettings(threshold=0.0)})
            reload("Now serving version")
            max(folder.iterdir(), key=lambda path: path.stat().st_size).write_bytes(b"damaged")
            reload("stays in service")
        finally:
            is_done = True
        asking.result()
    (address, old, before), (same_address, new, after) = (answer for answer, _ in groupby(answers))
    assert (before, after, same_address, new != old) == ("not_hate", "hate", address, True)
    assert f"Version {new} stays in service" in running.log


@posix
def test_a_dead_worker_is_forgotten_and_replaced_and_workers_end_with_their_parent(command, model):
    running = command(model, "--workers", 2)
    running.wait_for_workers()
    dead = running.workers()[0]
    [gauge] = running.temporary.glob(f"*/gauge_livesum_{dead.pid}.db")
    dead.kill()
    wait_until(lambda: not gauge.exists())
    running.wait_for_workers()

    workers = running.workers()
    running.process.kill()
    wait_until(lambda: all(map(has_ended, workers)))
    assert (len(workers), list(running.temporary.iterdir())) == (2, [])


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@posix
def test_a_kill_during_an_upload_leaves_nothing_on_the_disk(command, model):
    running = command(model)
    content = "\n".join(f"{COMMENT} {number}" for number in range(5000))
    with running.client.stream("POST", "/v1/triage/steps", params={"name": "a.txt"}, content=content) as response:
        for line in response.iter_lines():
            assert list(running.temporary.iterdir()) == []
            if '"done":5000' in line:
                running.process.kill()
                break
    assert (running.process.wait(120), list(running.temporary.iterdir())) == (-signal.SIGKILL, [])


@posix
def test_sighup_loads_a_new_policy_and_keeps_the_old_if_it_has_a_mistake(command, model, policy):
    policy.write_text('[chat.block]\nspam = ["대출"]\n[reviews]\n', encoding="utf-8")
    running = command(model, "--policy", policy, "--surface", "chat")

    def ask():
        reply = running.client.post("/v1/predict", json={"texts": ["대출", "도박"]}).json()
        return ["spam" in each["flags"] for each in reply["predictions"]], reply["model_version"]

    answers = [ask()]
    for text, words in [('[chat.block]\nspam = ["도박"]', "Now serving"), ("[chat]\ntoxik = {}", "chat.toxik")]:
        policy.write_text(text, encoding="utf-8")
        running.process.send_signal(signal.SIGHUP)
        wait_until(lambda words=words: words in running.log)
        answers.append(ask())
    assert [flags for flags, _ in answers] == [[True, False], [False, True], [False, True]]
    assert answers[0][1] != answers[1][1] == answers[2][1]
    assert "도박" in running.client.post("/v1/appeal", json={"text": "도박"}).json()["note"]


def test_the_version_follows_what_changes_the_answers(model):
    versions = [Sources(str(model), threshold=threshold).open().version for threshold in (None, None, 0.0, 0.5)]
    assert versions[0] == versions[1] == versions[2].partition("+")[0]
    assert len(set(versions)) == 3


@pytest.fixture
def start(model, monkeypatch):
    """On a port that is taken, so that it ends even if it accepts the rest."""
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        yield lambda *pairs, origins=(): server.serve(
            Sources(str(model), pairs=pairs), Limits(), "127.0.0.1", port, 1, origins
        )


@pytest.mark.parametrize("origin", ["*", "example.com", "https://example.com/forum", "null"])
def test_an_origin_that_no_browser_sends_is_refused(start, origin):
    with pytest.raises(OhaeError, match="--allow-origin"):
        start(origins=[origin])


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
