import pytest
from pydantic import TypeAdapter

from ohae.corpora.records import read_records
from ohae.corpora.scrape.settings import ScrapeSettings, Site
from ohae.corpora.scrape.sources import scrape_site, write_documents
from support.site import serve


@pytest.fixture
def site():
    with serve() as server:
        yield server


@pytest.fixture
def scrape(tmp_path):
    """Scrape an entry of `sources.sites`, giving its records and counts. Calls share their raw pages."""

    def run(entry, **overrides):
        settings = ScrapeSettings(**{"delay_seconds": 0, "backoff_seconds": 0, "retries": 2} | overrides)
        pages = scrape_site(TypeAdapter(Site).validate_python(entry), settings, tmp_path / "raw")
        counts = write_documents(tmp_path / "out.jsonl", "mine", pages)
        return read_records(tmp_path / "out.jsonl"), {name: count for name, count in counts.items() if count}

    return run
