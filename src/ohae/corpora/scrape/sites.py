"""Scraping a live site."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from ohae.corpora.scrape.client import Client, host_of
from ohae.corpora.scrape.custom import custom_parser
from ohae.corpora.scrape.naver import parse_article
from ohae.corpora.scrape.naver_lists import find_articles
from ohae.corpora.scrape.pages import Outcome, PageError, Parser, Skipped
from ohae.corpora.scrape.petitions import parse_petition
from ohae.corpora.scrape.reader import PageReader
from ohae.corpora.scrape.settings import NaverSite, PetitionSite, ScrapeSettings, Site, UrlSite
from ohae.corpora.scrape.store import PageStore
from ohae.errors import OhaeError

log = logging.getLogger(__name__)


def scrape_site(site: Site, settings: ScrapeSettings, raw: Path) -> Iterator[tuple[str, Outcome]]:
    """Each document's id and outcome, once. Pages are kept in `raw`, and only those it lacks are requested."""
    addresses = site.urls if isinstance(site, UrlSite) else [site.base_url]
    hosts = [*site.hosts, *(host_of(str(address)) for address in addresses)]
    with closing(Client(settings, hosts, site.ignore_robots_txt)) as client:
        reader = PageReader(client, PageStore(raw), site.encoding)
        targets, parse = _plan(site, reader)
        seen: set[str] = set()
        failures = 0
        for document, url in targets:
            if document in seen:
                continue
            seen.add(document)
            try:
                outcome = reader.read(url, parse)
            except PageError as error:
                failures += 1
                if failures > site.max_failed_pages:
                    raise OhaeError(f"{error} (run again to resume, or raise max_failed_pages to skip it)") from error
                log.warning("skipped %s", error)
                outcome = Skipped.FAILED
            yield document, outcome
        if reader.unsettled:
            log.warning(
                "a temporary redirect left %d of the pages without text; to ask for them again, "
                "run `dvc repro --force --single-item scrape@%s`",
                reader.unsettled,
                raw.name,
            )


def _plan(site: Site, reader: PageReader) -> tuple[Iterable[tuple[str, str]], Parser]:
    """The documents' ids and addresses, and their parser."""
    if isinstance(site, NaverSite):
        return find_articles(site, reader), parse_article
    if isinstance(site, PetitionSite):
        base = str(site.base_url).rstrip("/")
        return ((str(n), f"{base}/{n}") for n in range(site.first_id, site.last_id + 1)), parse_petition
    urls = (str(url).partition("#")[0] for url in site.urls)
    return ((url, url) for url in urls), custom_parser(site.body, site.strip)
