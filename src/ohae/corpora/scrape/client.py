"""A polite client. It goes only to the configured hosts, where robots.txt lets it, and one request at a time."""

import logging
import math
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from urllib.parse import urljoin

import requests
from protego import Protego
from urllib3.exceptions import HTTPError, LocationParseError, MaxRetryError
from urllib3.util import parse_url

from ohae.corpora.retry import TEMPORARY_STATUSES, TolerantRetry
from ohae.corpora.scrape.pages import NoAnswerError, PageError, RawPage
from ohae.corpora.scrape.settings import ScrapeSettings
from ohae.errors import OhaeError

# The first word, the word after "compatible;", and every name/version. Other words are comment, and name no bot.
_PRODUCT = re.compile(r"(?:^|(?<=compatible;)\s*)([\w.-]+(?:/[\w.]+)?)|(?<![^\s(;,])([\w-]+/v?\d[\w.]*)", re.I)


class RobotRules:
    """The rules for the products that a user agent names, such as `ohae` in `Mozilla/5.0 (compatible; ohae/0.1)`."""

    def __init__(self, robots_txt: str, user_agent: str) -> None:
        self._rules = Protego.parse(robots_txt)
        self._products = [first or later for first, later in _PRODUCT.findall(user_agent)]
        # Protego obeys only the longest name that matches, and "mozilla" is longer than most bots' names.
        self._own_names = " ".join(p for p in self._products if not p.lower().startswith("mozilla/")) or user_agent

    def allow(self, url: str) -> bool:
        """False if any of the products is banned by name, or if `*` is and none is let in by name."""
        if self._rules.can_fetch(url, "*"):
            return all(self._rules.can_fetch(url, product) for product in self._products)
        return self._rules.can_fetch(url, self._own_names)

    @property
    def crawl_delay(self) -> float:
        """The seconds to leave between requests."""
        return self._rules.crawl_delay(self._own_names) or 0.0


log = logging.getLogger(__name__)

_CHUNK_BYTES = 65_536


class _SingleHopSession(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Hide redirects: even when told not to follow one, requests reads its body with no limit."""


class Transport:
    """One request at a time: paced, retried, and bounded in time and size."""

    def __init__(self, settings: ScrapeSettings) -> None:
        self._settings = settings
        self._last_request = self._not_before = -math.inf
        self._retry = TolerantRetry(
            total=settings.retries,
            backoff_factor=settings.backoff_seconds,
            backoff_max=math.inf,
            status_forcelist=TEMPORARY_STATUSES,
        )
        self._session = _SingleHopSession()
        self._session.headers["User-Agent"] = settings.user_agent

    def close(self) -> None:
        self._session.close()

    def get(self, url: str, crawl_delay: float = 0.0) -> RawPage:
        # Mounted on the session, Retry would miss a body that stalls or breaks off, and would skip the pacing.
        retry = self._retry
        while True:
            self._pace(max(self._settings.delay_seconds, crawl_delay))
            refusal = None
            try:
                with self._session.get(url, stream=True, timeout=self._settings.timeout_seconds) as response:
                    if not retry.is_retry("GET", response.status_code, "Retry-After" in response.headers):
                        return self._read(url, response)
                    refusal, problem = response.raw, f"HTTP {response.status_code}"
            except ValueError as error:
                raise PageError(f"{url}: a malformed address or redirect ({error})") from error
            except (OSError, HTTPError) as error:
                problem = f"no whole answer ({type(error).__name__})"
            try:
                retry = retry.increment("GET", url, response=refusal)
            except MaxRetryError:
                # The site asked for a pause, and not only before this page.
                pause = (retry.get_retry_after(refusal) if refusal else None) or 0.0
                self._not_before = time.monotonic() + pause
                asked = f"; the site asks for a pause of {pause:.0f} s" if pause else ""
                raise NoAnswerError(f"{url}: {problem}, and retrying did not help{asked}") from None
            log.warning("%s: %s; waiting to try again", url, problem)
            retry.sleep(refusal)

    def _pace(self, delay: float) -> None:
        time.sleep(max(0.0, max(self._last_request + delay, self._not_before) - time.monotonic()))
        self._last_request = time.monotonic()

    def _read(self, url: str, response: requests.Response) -> RawPage:
        # The socket's time-out restarts with every byte, so a trickle needs a deadline of its own.
        deadline = time.monotonic() + self._settings.timeout_seconds
        body = bytearray()
        while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
            body += chunk
            if len(body) > self._settings.max_bytes:
                raise PageError(f"{url}: larger than scrape.max_bytes ({self._settings.max_bytes})")
            if time.monotonic() > deadline:
                raise TimeoutError
        target = requests.Session.get_redirect_target(self._session, response)
        location = urljoin(url, target) if target else None
        return RawPage(url, response.status_code, response.headers.get("Content-Type", ""), location, bytes(body))


def host_of(url: str) -> str | None:
    """The host, with its port if unusual, as requests would read it. None unless this is a web address."""
    try:
        parts = parse_url(url)
    except LocationParseError:
        return None
    if parts.scheme not in ("http", "https"):
        return None
    return parts.host if parts.port in (80, 443) else parts.netloc


class Client:
    def __init__(self, settings: ScrapeSettings, hosts: Iterable[str | None], ignore_robots_txt: bool = False) -> None:
        self._settings = settings
        self._hosts = set(hosts) - {None}
        self._ignore_robots_txt = ignore_robots_txt
        self._robots: dict[str, RobotRules | OhaeError] = {}
        self._transport = Transport(settings)

    def close(self) -> None:
        self._transport.close()

    def allows(self, url: str) -> bool:
        return host_of(url) in self._hosts

    def get(self, url: str) -> RawPage:
        """The page after redirects. If the way leaves the hosts, a page whose `location` says where it led."""
        return self._follow(url, self._get_if_permitted)

    def _follow(self, url: str, get: Callable[[str], RawPage]) -> RawPage:
        page = RawPage(url, status=302, location=url)
        hops, provisional = 0, False
        while page.location and self.allows(page.location):
            if hops > self._settings.max_redirects:
                raise PageError(f"{url}: more redirects than scrape.max_redirects ({self._settings.max_redirects})")
            page = get(page.location)
            hops += 1
            provisional |= page.is_temporary_redirect
        return replace(page, provisional=provisional)

    def _get_if_permitted(self, url: str) -> RawPage:
        if self._ignore_robots_txt:
            return self._transport.get(url)
        address = urljoin(url, "/robots.txt")
        if address not in self._robots:
            try:
                self._robots[address] = self._read_robots(address)
            except OhaeError as error:
                self._robots[address] = error
        if isinstance(robots := self._robots[address], OhaeError):
            raise robots
        if not robots.allow(url):
            raise OhaeError(f"{address} forbids {url}; set ignore_robots_txt only if the site has given permission")
        return self._transport.get(url, robots.crawl_delay)

    def _read_robots(self, address: str) -> RobotRules:
        """As in RFC 9309: a missing file allows everything, and an unreachable one nothing."""
        try:
            page = self._follow(address, self._transport.get)
        except PageError as error:
            raise OhaeError(f"cannot tell what the site allows: {error}") from error
        if page.location:
            raise OhaeError(f"{address} redirects to {page.location}: add that host to the site's hosts")
        if page.status >= 500:
            raise OhaeError(f"cannot tell what the site allows: {address}: HTTP {page.status}")
        text = page.body.decode("utf-8-sig", errors="replace") if page.status < 300 else ""
        return RobotRules(text, self._settings.user_agent)
