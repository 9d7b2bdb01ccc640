"""Reading a page from the store on disk if it is there, and otherwise from the site."""

import gzip
import hashlib
import json
import logging
import zlib
from collections.abc import Callable
from dataclasses import asdict, replace
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar

from w3lib.encoding import html_to_unicode

from ohae.corpora.scrape.client import Client
from ohae.corpora.scrape.pages import Article, NoAnswerError, PageError, RawPage, Skipped
from ohae.errors import OhaeError
from ohae.files import replacing


class PageStore:
    """Each file is gzip: one line of JSON about the response, then its body as received."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, url: str) -> RawPage | None:
        path = self._path(url)
        if not path.exists():
            return None
        try:
            header, _, body = gzip.decompress(path.read_bytes()).partition(b"\n")
            fields = json.loads(header)
            page = RawPage(**fields, body=body)
        except (OSError, EOFError, TypeError, ValueError, zlib.error) as error:
            raise OhaeError(f"{path} is damaged: delete it to download {url} again") from error
        if "provisional" in fields:
            return page
        # Release 0.1 recorded only the last response, so any redirect before that may have been temporary.
        return replace(page, provisional=page.is_temporary_redirect or page.url != url)

    def put(self, url: str, page: RawPage) -> None:
        header = asdict(page)
        body = header.pop("body")
        with replacing(self._path(url)) as scratch:
            scratch.write_bytes(gzip.compress(json.dumps(header).encode() + b"\n" + body, mtime=0))

    def _path(self, url: str) -> Path:
        digest = hashlib.sha256(url.encode()).hexdigest()[:32]
        return self._folder / digest[:2] / f"{digest}.gz"


log = logging.getLogger(__name__)

T = TypeVar("T")

# Each takes a minute of retries, so after this many in a row the site is taken to be down.
_MOST_UNANSWERED = 3


class PageReader:
    def __init__(self, client: Client, store: PageStore, encoding: str | None = None) -> None:
        self.client = client
        self.store = store
        self.encoding = encoding
        self.unsettled = 0
        """How many pages gave no text after a temporary redirect. The next scrape asks for them again."""
        self._unanswered = 0

    def read(self, url: str, parse: Callable[[str], T], keep_skipped: bool = True) -> T | Skipped:
        page = self.store.get(url)
        # A redirect is worth following again once its host has been added.
        if page is None or (page.location and self.client.allows(page.location)):
            page, result = self._download(url, parse, keep_skipped)
        else:
            result = self._parse(page, parse)
            if _is_unsettled(page, result):
                page, result = self._ask_again(url, parse, keep_skipped) or (page, result)
        self.unsettled += _is_unsettled(page, result)
        return result

    def _ask_again(self, url: str, parse: Callable[[str], T], keep_skipped: bool) -> tuple[RawPage, T | Skipped] | None:
        """None on any failure: a finished scrape must stay readable when its site is down, closed or gone."""
        if self._unanswered >= _MOST_UNANSWERED:
            return None
        try:
            answer = self._download(url, parse, keep_skipped)
        except OhaeError as error:
            self._unanswered = self._unanswered + 1 if isinstance(error, NoAnswerError) else 0
            log.warning("kept the stored answer for %s: %s", url, error)
            return None
        self._unanswered = 0
        return answer

    def _download(self, url: str, parse: Callable[[str], T], keep_skipped: bool) -> tuple[RawPage, T | Skipped]:
        page = self.client.get(url)
        # Parsed before it is kept, or a passing maintenance notice would stand in for the page for ever.
        result = self._parse(page, parse)
        if keep_skipped or not isinstance(result, Skipped):
            self.store.put(url, page)
        return page, result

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


def _is_unsettled(page: RawPage, result: object) -> bool:
    """During an outage, a site may send every address to another host, a missing page or a blank one."""
    return page.provisional and (isinstance(result, Skipped) or (isinstance(result, Article) and not result.text))
