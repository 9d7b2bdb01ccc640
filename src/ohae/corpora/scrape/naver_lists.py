"""Finding Naver's articles: each section's list for each day, page after page."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from itertools import count
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

from bs4 import Tag

from ohae.corpora.scrape.pages import PageError, Skipped
from ohae.corpora.scrape.parsers import no_match, parse_html, require
from ohae.corpora.scrape.reader import PageReader
from ohae.corpora.scrape.settings import NaverSite
from ohae.errors import OhaeError

_NUMBERED_LIST, _NUMBERED_LINKS = "div.list_body", "ul.type06_headline dt a[href], ul.type06 dt a[href]"
_CURSOR_LIST, _CURSOR_LINKS = "div.section_latest_article[data-has-next]", "li.sa_item a.sa_text_title[href]"
_ARTICLE_PATH = re.compile(r"/article/(\d+/\d+)")
_KOREA = timezone(timedelta(hours=9))


@dataclass(frozen=True)
class _Listing:
    links: list[str]
    cursor: str | None = None
    """What to ask for next, if there is more."""


def find_articles(site: NaverSite, reader: PageReader) -> Iterator[tuple[str, str]]:
    """The id and address of each listed article. One that two lists share comes twice."""
    if site.last_day >= datetime.now(_KOREA).date():
        raise OhaeError(f"last_day {site.last_day} is not over in Korea, so its list would be kept incomplete")
    base = str(site.base_url).rstrip("/")
    list_links = _by_cursor if site.paging == "cursor" else _by_number
    found = False
    for offset in range((site.last_day - site.first_day).days + 1):
        for section in site.sections:
            for link in list_links(reader, base, section, site.first_day + timedelta(offset)):
                found = True
                yield _identify(urljoin(f"{base}/", link))
    if not found:
        selector = _CURSOR_LINKS if site.paging == "cursor" else _NUMBERED_LINKS
        raise OhaeError(f"no list from {site.first_day} to {site.last_day} has an article that matches '{selector}'")


def _identify(url: str) -> tuple[str, str]:
    """Drops the query's section, so that an article has one address whichever list led to it."""
    parts = urlsplit(url)
    query = parse_qs(parts.query)
    if "oid" in query and "aid" in query:
        press, number = query["oid"][0], query["aid"][0]
        return f"{press}/{number}", parts._replace(query=urlencode({"oid": press, "aid": number})).geturl()
    if match := _ARTICLE_PATH.search(parts.path):
        return match[1], parts._replace(query="").geturl()
    return url, url


def _by_number(reader: PageReader, base: str, section: str, day: date) -> Iterator[str]:
    group, subsection = section.split("/")
    query = urlencode({"mode": "LS2D", "mid": "shm", "sid1": group, "sid2": subsection, "date": f"{day:%Y%m%d}"})
    seen: set[str] = set()
    for number in count(1):
        listing = _read(reader, f"{base}/main/list.nhn?{query}&page={number}", _parse_numbered)
        # A page past the end repeats the last.
        if seen.issuperset(listing.links):
            return
        seen.update(listing.links)
        yield from listing.links


def _by_cursor(reader: PageReader, base: str, section: str, day: date) -> Iterator[str]:
    group, subsection = section.split("/")
    url = f"{base}/breakingnews/section/{section}?date={day:%Y%m%d}"
    listing = _read(reader, url, _parse_first)
    cursors: set[str] = set()
    for number in count(2):
        yield from listing.links
        if listing.cursor is None:
            return
        if listing.cursor in cursors:
            raise OhaeError(f"{url}: data-cursor repeats, so the list would never end")
        cursors.add(listing.cursor)
        query = {"sid": group, "sid2": subsection, "pageNo": number, "date": f"{day:%Y%m%d}", "next": listing.cursor}
        url = f"{base}/section/template/SECTION_ARTICLE_LIST_FOR_LATEST?{urlencode(query)}"
        listing = _read(reader, url, _parse_more)


def _read(reader: PageReader, url: str, parse: Callable[[str], _Listing]) -> _Listing:
    listing = reader.read(url, parse, keep_skipped=False)
    if isinstance(listing, Skipped):
        raise OhaeError(f"{url}: the list is missing or on another host; check the site's sections, paging and hosts")
    return listing


def _parse_numbered(html: str) -> _Listing:
    return _Listing(_links(require(parse_html(html), _NUMBERED_LIST), _NUMBERED_LINKS))


def _parse_first(html: str) -> _Listing:
    container = require(parse_html(html), _CURSOR_LIST)
    links = _links(container, _CURSOR_LINKS)
    if container["data-has-next"] != "true":
        return _Listing(links)
    if not container.get("data-cursor"):
        raise no_match(f"{_CURSOR_LIST}[data-cursor]")
    return _Listing(links, str(container["data-cursor"]))


def _parse_more(text: str) -> _Listing:
    try:
        rendered = json.loads(text)["renderedComponent"]
        html = "".join(rendered.values() if isinstance(rendered, dict) else rendered)
    except (ValueError, KeyError, TypeError):
        raise PageError("not JSON with HTML under 'renderedComponent'; the layout may have changed") from None
    return _parse_first(html)


def _links(container: Tag, selector: str) -> list[str]:
    links = [str(anchor["href"]) for anchor in container.select(selector)]
    # A day can have no articles, but then its list has no links at all.
    if not links and container.select_one("li a[href]"):
        raise no_match(selector)
    return list(dict.fromkeys(links))
