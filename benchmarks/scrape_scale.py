"""Run the scrape stage on 1,000 and on 10,000 loopback pages, and print times and peak memory as JSON."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

import psutil

from ohae.files import read_json, write_json

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from support.layouts import add_naver  # noqa: E402
from support.site import serve  # noqa: E402

ARTICLES_PER_DAY = 100
ARTICLE = "\n".join(["마을 도서관이 다음 달에 문을 열고 주민을 위한 강좌를 시작한다. " * 3] * 15)


def measure(articles: int) -> dict[str, float]:
    days = [date(2020, 1, 1) + timedelta(offset) for offset in range(articles // ARTICLES_PER_DAY)]
    with serve() as site, tempfile.TemporaryDirectory() as folder:
        entry = add_naver(site, {str(day): [ARTICLE] * ARTICLES_PER_DAY for day in days})
        params = {"scrape": {"delay_seconds": 0}, "sources": {"sites": {"news": entry}}}
        write_json(Path(folder, "params.yaml"), params)
        started, peak = time.perf_counter(), 0
        stage = psutil.Popen([sys.executable, ROOT / "stages/scrape.py", "news"], cwd=folder, stderr=subprocess.DEVNULL)
        while stage.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, stage.memory_info().rss)
            time.sleep(0.05)
        seconds = time.perf_counter() - started
        assert read_json(Path(folder, "metrics/scrape/news.json"))["documents"] == articles
    return {
        "articles": articles,
        "requests": len(site.requests),
        "seconds": round(seconds, 2),
        "peak_mb": peak // 10**6,
    }


def main() -> None:
    small, large = measure(1_000), measure(10_000)
    ratio = round(large["seconds"] / small["seconds"], 2)
    print(json.dumps({"small": small, "large": large, "time_ratio": ratio}, indent=2))


if __name__ == "__main__":
    main()
