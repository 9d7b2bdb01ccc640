"""Reading a page from the store if it is there, and otherwise from the site."""

from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import TypeVar

from w3lib.encoding import html_to_unicode

from ohae.scrape.client import Client
from ohae.scrape.pages import PageError, RawPage, Skipped
from ohae.scrape.store import PageStore

T = TypeVar("T")


@dataclass(frozen=True)
class PageReader:
    client: Client
    store: PageStore
    encoding: str | None = None

    def read(self, url: str, parse: Callable[[str], T], keep_skipped: bool = True) -> T | Skipped:
        kept = self.store.get(url)
        # A redirect is worth following again once its host has been added.
        if kept and not (kept.location and self.client.allows(kept.location)):
            return self._parse(kept, parse)
        page = self.client.get(url)
        # Parsed before it is kept, or a passing maintenance notice would stand in for the page for ever.
        result = self._parse(page, parse)
        if keep_skipped or not isinstance(result, Skipped):
            self.store.put(url, page)
        return result

    def _parse(self, page: RawPage, parse: Callable[[str], T]) -> T | Skipped:
        if page.location:
            return Skipped.OFF_SITE
        if page.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            return Skipped.DELETED
        if page.status != HTTPStatus.OK:
            raise PageError(f"{page.url}: HTTP {page.status}")
        _, html = html_to_unicode(f"charset={self.encoding}" if self.encoding else page.content_type, page.body)
        try:
            return parse(html)
        except PageError as error:
            raise PageError(f"{page.url}: {error}") from error
