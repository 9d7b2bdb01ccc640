"""Use ohae-slim as its users do. Run it with the Python of an environment that has only that, outside the checkout."""

import json
import re
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import closing
from http.client import HTTPConnection
from importlib.metadata import distributions
from pathlib import Path

import ohae

MOST_BYTES = 300 * 10**6
INSTALLERS = {"pip", "setuptools"}
COMMAND = str(Path(sysconfig.get_path("scripts"), "ohae"))
HOST = "127.0.0.1"
# These are model-written.
HARMLESS, ABUSIVE = "오늘 날씨가 참 좋네요", "이 멍청한 새끼야 꺼져"


def run(*arguments: str, given: str = "", status: int = 0) -> str:
    done = subprocess.run([COMMAND, *arguments], input=given, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == status, f"ohae {' '.join(arguments)}: status {done.returncode}\n{done.stderr}"
    return done.stderr if status else done.stdout


def check_environment() -> None:
    assert Path(ohae.__file__).is_relative_to(sys.prefix), ohae.__file__
    installed = {found.name.lower(): found for found in distributions()}
    assert ohae.__version__ == installed["ohae-slim"].version
    assert not installed.keys() & {"ohae", "torch", "dvc", "transformers", "scipy", "konlpy"}
    for name, found in installed.items():
        classifiers = [line for line in found.metadata.get_all("Classifier", []) if line.startswith("License")]
        stated = [*found.metadata.get_all("License-Expression", []), *found.metadata.get_all("License", [])]
        # `License` may hold a whole text, which can mention other licences.
        assert not any(re.search("GPL|General Public", line[:200]) for line in classifiers + stated), name
    files = (file for name, found in installed.items() if name not in INSTALLERS for file in found.files or ())
    size = sum(Path(str(file.locate())).stat().st_size for file in files)
    print(f"ohae-slim and its {len(installed.keys() - INSTALLERS) - 1} dependencies take {size / 10**6:.0f} MB")
    assert size <= MOST_BYTES


def check_scoring() -> None:
    harmless, abusive = map(json.loads, run("predict", "-", "--mask", given=f"{HARMLESS}\n{ABUSIVE}\n").splitlines())
    assert (harmless["flags"], harmless["masked"]) == ([], HARMLESS), harmless
    assert "toxic" in abusive["flags"] and abusive["spans"] and "*" in abusive["masked"], abusive
    assert abs(abusive["scores"]["toxic"] - ohae.load().predict([ABUSIVE])[0].scores["toxic"]) < 1e-4


def check_sheets_and_calibration() -> None:
    rows = [f"{HARMLESS} {number}번째 글입니다,0" for number in range(400)]
    rows += [f"{ABUSIVE} {number},1" for number in range(40)]
    Path("comments.csv").write_text("\n".join(["text,label", *rows]), encoding="utf-8")
    run("predict", "comments.csv", "--output", "sheet.xlsx")
    assert Path("sheet.xlsx").stat().st_size
    run("calibrate", "comments.csv", "--max-fpr", "0.05", "--output", "site")
    labels = [json.loads(line)["label"] for line in run("predict", "site", "comments.csv").splitlines()]
    assert len(labels) == len(rows) and labels[:400].count("hate") <= 20
    assert ohae.load("site").threshold != ohae.load().threshold


def check_corrections() -> None:
    coinage = "뿌꾸족이 또 왔네"
    Path("verdicts.csv").write_text(f"text,label\n{coinage},1\n{HARMLESS},0\n", encoding="utf-8")
    run("train", "verdicts.csv", "--output", "mine")
    assert [ohae.load(model).predict(coinage)[0].label for model in (None, "mine")] == ["not_hate", "hate"]


def check_refusals() -> None:
    for arguments in (["init", "project"], ["audit"]):
        [line] = run(*arguments, status=2).splitlines()
        assert "full package" in line, line


def ask(port: int, path: str, body: object = None) -> str:
    with closing(HTTPConnection(HOST, port, timeout=30)) as connection:
        content = None if body is None else json.dumps(body)
        connection.request("POST" if content else "GET", path, content, {"Content-Type": "application/json"})
        response = connection.getresponse()
        assert response.status == 200, f"{path}: {response.status}"
        return response.read().decode()


def check_service() -> None:
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([sys.executable, "-m", "ohae.cli.main", "serve", "--port", str(port)]) as server:
        try:
            deadline = time.monotonic() + 120
            while True:
                try:
                    ask(port, "/healthz")
                    break
                except ConnectionError:
                    assert server.poll() is None and time.monotonic() < deadline, "the service did not start"
                    time.sleep(0.2)
            harmless, abusive = json.loads(ask(port, "/v1/predict", {"texts": [HARMLESS, ABUSIVE]}))["predictions"]
            assert not harmless["flags"] and "toxic" in abusive["flags"]
            assert "<html" in ask(port, "/") and ask(port, "/page.js")
        finally:
            server.terminate()


if __name__ == "__main__":
    check_environment()
    check_scoring()
    check_sheets_and_calibration()
    check_corrections()
    check_refusals()
    check_service()
    print("ohae-slim scores, calibrates, learns and serves")
