"""The scrape stage on 1,500 loopback pages, and on 150."""

import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

from benchmarks.harness import Result
from benchmarks.scaling import ROOT, Cost, cost_of_stage, tenfold
from ohae.files import read_json
from ohae.pipeline import layout

sys.path.insert(0, str(ROOT / "tests"))

from support.layouts import add_naver
from support.site import serve

ARTICLES, ARTICLES_PER_DAY = 1_500, 50
ARTICLE = "\n".join(["마을 도서관이 다음 달에 문을 열고 주민을 위한 강좌를 시작한다. " * 3] * 15)


def benchmark() -> Result:
    return tenfold(_scrape, ARTICLES, "articles")


def _scrape(articles: int) -> Cost:
    days = [date(2020, 1, 1) + timedelta(offset) for offset in range(articles // ARTICLES_PER_DAY)]
    with serve() as site, tempfile.TemporaryDirectory() as folder:
        entry = add_naver(site, {str(day): [ARTICLE] * ARTICLES_PER_DAY for day in days})
        params = {"scrape": {"delay_seconds": 0}, "sources": {"sites": {"news": entry}}}
        cost = cost_of_stage(Path(folder), params, "scrape.py", "news")
        if (found := read_json(folder / layout.scrape_metrics("news"))["documents"]) != articles:
            raise RuntimeError(f"scraped {found} articles of {articles}")
    return cost
