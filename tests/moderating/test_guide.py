"""Runs the guide from top to bottom on the packaged model, playing the moderator and the language model."""

import csv
import json
import re
import shlex
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import httpx
from openpyxl import load_workbook

import ohae
from support.llm import Llm
from support.toys import harmless_comments

GUIDE = (Path(__file__).parents[2] / "docs/start/moderating.md").read_text(encoding="utf-8")
VERDICTS = {"너는 좀 꺼져": "악성", "뿌꾸족": "혐오", "특가 쿠폰": "spam"}


def export_comments(name):
    texts = harmless_comments(300, seed=name)
    texts += [f"{text} {phrase}" for phrase in VERDICTS for text in harmless_comments(20, seed=name + phrase)]
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "댓글"), *enumerate(texts)])


def fill_in_verdicts(path):
    workbook = load_workbook(path)
    header, *rows = workbook.active.rows
    text, verdict = ([cell.value for cell in header].index(name) for name in ("댓글", "판정"))
    for row in rows:
        row[verdict].value = next((its for phrase, its in VERDICTS.items() if phrase in row[text].value), "정상")
    workbook.save(path)


def served_answer(serve, curl):
    """The guide's request to the guide's server, on a free port."""
    command = [sys.executable, "-m", "ohae.cli.main", *shlex.split(serve.replace("8000", "0"))[1:]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as server:
        try:
            [address] = re.findall(r"127\.0\.0\.1:\d+", server.stdout.readline())
            _, url, _, body = shlex.split(curl.replace("127.0.0.1:8000", address))
            return httpx.post(url, json=json.loads(body), trust_env=False, timeout=120).json()
        finally:
            server.terminate()


def test_the_guide_leads_from_a_sites_rules_to_a_served_model(run, real_model):
    export_comments("comments.csv")
    export_comments("newer.csv")
    Path("rules.txt").write_text("Advertisements are spam.", encoding="utf-8")
    with closing(Llm()) as llm:
        llm.reply = lambda comment, request: json.dumps({"verdict": ["spam" if "쿠폰" in comment else "harmless"]})
        for language, block in re.findall(r"```(\w+)\n(.*?)```", GUIDE, re.DOTALL):
            lines = block.replace("\\\n", "").replace("http://localhost:8080/v1", llm.url).splitlines()
            if language == "toml":
                Path("policy.toml").write_text(block, encoding="utf-8")
            elif language == "python":
                exec(block, {})
            elif block.startswith("ohae serve"):
                [answer] = served_answer(*lines)["predictions"]
            else:
                for line in lines:
                    run(line.removeprefix("ohae "))
                    for sheet in re.findall(r"(?:--output|--to-label) (\S+\.xlsx)", line):
                        fill_in_verdicts(sheet)

    assert "spam" in answer["flags"] and answer["action"] != "keep"
    attack, friendly = "저기 뿌꾸족 지나간다", "오늘 우리 동네 날씨가 좋네요"
    assert [ohae.load(model).predict(attack)[0].label for model in (None, "taught")] == ["not_hate", "hate"]
    site = ohae.load("taught-2", policy="policy.toml", surface="chat")
    assert [each.action for each in site.predict([attack, friendly])] == ["hide", "keep"]
    [advert] = site.predict("우리 동네 친구들 특가 쿠폰 오늘", spans=True)
    assert any(
        span.task == "spam" and re.search("특가|쿠폰", advert.text[span.start : span.end]) for span in advert.spans
    )

    run("train by-model.csv --column 댓글 --new-output spam --output by-model")
    audit = ohae.audit("by-model", data="newer.xlsx", column="댓글", task="spam")
    assert "flags 0% of your harmless comments, and catches 100%" in audit.summary()
