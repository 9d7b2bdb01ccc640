import json
import subprocess
import sys
from pathlib import Path

from ohae.corpora.records import read_records
from ohae.files import read_json, write_text
from support.layouts import add_naver, add_petitions
from support.site import stall

ROOT = Path(__file__).parents[2]


def start(script, folder, **sources):
    params = {"scrape": {"delay_seconds": 0}, "sources": {block: {"mine": entry} for block, entry in sources.items()}}
    (folder / "params.yaml").write_text(json.dumps(params), encoding="utf-8")
    write_text(folder / "data/note.txt", "")
    command = [sys.executable, ROOT / "stages" / script, "mine"]
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, encoding="utf-8")


def finish(process):
    _, errors = process.communicate()
    return process.returncode, errors


def test_a_killed_scrape_resumes_without_loss_or_duplicates(site, tmp_path):
    texts = [f"{number}번 소식이다." for number in range(6)]
    entry = add_naver(site, {"2020-03-02": texts})
    interrupted, output = "/mnews/article/001/2020030203", tmp_path / "data/sources/mine.jsonl"
    site.routes[interrupted].insert(0, stall)
    with start("scrape.py", tmp_path, sites=entry) as process:
        site.stalled.wait(60)
        process.kill()
    assert not output.exists()
    before = set(site.requests)
    site.requests.clear()

    assert finish(start("scrape.py", tmp_path, sites=entry))[0] == 0
    assert [record.text for record in read_records(output)] == texts
    assert before.intersection(site.requests) == {"/robots.txt", interrupted}
    assert read_json(tmp_path / "metrics/scrape/mine.json")["documents"] == 6


def test_a_forbidden_site_gets_one_line(site, tmp_path):
    site.add("/robots.txt", "User-agent: *\nDisallow: /")
    status, errors = finish(start("scrape.py", tmp_path, sites=add_petitions(site, ["건의"])))
    [line] = errors.splitlines()
    assert status == 2
    assert "robots.txt forbids" in line


def test_saved_pages_give_records_and_counts(tmp_path):
    entry = {"kind": "petitions", "use": "petition", "path": str(ROOT / "data/sample/pages/petition")}
    assert finish(start("scrape_saved.py", tmp_path, pages=entry))[0] == 0
    counts = read_json(tmp_path / "metrics/scrape/mine.json")
    assert (counts["documents"], counts["hidden"]) == (7, 1)
    assert {record.source for record in read_records(tmp_path / "data/sources/mine.jsonl")} == {"mine"}
