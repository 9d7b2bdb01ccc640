"""The commands in the Dockerfile and the systemd unit, run without Docker or systemd, on a free port of loopback."""

import json
import os
import re
import shlex
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from string import Template

import pytest

from support.serving import wait_until

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text(encoding="utf-8")
UNIT = dict(re.findall(r"(?m)^(\w+)=(.*)", (ROOT / "deploy/ohae.service").read_text(encoding="utf-8")))

pytestmark = pytest.mark.skipif(os.name == "nt", reason="both files are for Linux")


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return str(free.getsockname()[1])


@contextmanager
def running(command, log):
    """With a key, which a health check does not have. It must end with status 0 on SIGTERM."""
    program, *arguments = command
    assert Path(program).name == "ohae"
    command, variables = [sys.executable, "-m", "ohae.cli.main", *arguments], os.environ | {"OHAE_API_KEY": "key"}
    with log.open("wb") as file, subprocess.Popen(command, env=variables, stderr=file) as server:
        try:
            yield server
        finally:
            server.terminate()
    assert server.returncode == 0, log.read_text(encoding="utf-8")


def test_the_images_health_check_fails_until_its_entry_point_serves(port, tmp_path):
    here = DOCKERFILE.replace("8000", port).replace("0.0.0.0", "127.0.0.1")
    entry, check = (json.loads(re.search(rf"{word} (\[.*)", here)[1]) for word in ("ENTRYPOINT", "CMD"))

    def is_healthy():
        return subprocess.run([sys.executable, *check[1:]], capture_output=True, check=False).returncode == 0

    assert not is_healthy()
    with running(entry, tmp_path / "log"):
        wait_until(lambda: "Serving packaged" in (tmp_path / "log").read_text(encoding="utf-8"))
        wait_until(is_healthy)


def test_the_image_copies_what_its_context_holds_and_neither_file_runs_as_root():
    copied = re.findall(r"(?m)^COPY (\w\S*)", DOCKERFILE)
    context = re.findall(r"(?m)^!(.*)", (ROOT / "deploy/Dockerfile.dockerignore").read_text(encoding="utf-8"))
    assert copied == context
    assert all((ROOT / name).exists() for name in copied)
    assert int(re.findall(r"(?m)^USER (\d+)", DOCKERFILE)[-1]) != 0
    assert UNIT["DynamicUser"] == "yes"


@pytest.mark.skipif(not all(map(os.path.exists, ["/usr/bin/curl", "/bin/kill"])), reason="the unit runs curl and kill")
def test_the_unit_starts_waits_for_its_health_check_reloads_and_stops(port, policy, tmp_path):
    variables = dict(each.split("=") for each in UNIT["Environment"].split())
    variables |= {"OHAE_PORT": port, "OHAE_ARGUMENTS": shlex.join(["--policy", str(policy)])}
    log = tmp_path / "log"

    def command(key, **more):
        return shlex.split(Template(UNIT[key]).substitute(variables | more))

    with running(command("ExecStart"), log) as server:
        subprocess.run(command("ExecStartPost"), check=True)
        subprocess.run(command("ExecReload", MAINPID=server.pid), check=True)
        wait_until(lambda: "Now serving version" in log.read_text(encoding="utf-8"))
