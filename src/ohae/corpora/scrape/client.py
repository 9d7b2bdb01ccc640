"""A client that goes only where it is allowed: to the configured hosts, and where robots.txt lets it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from urllib.parse import urljoin

from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from ohae.corpora.scrape.pages import PageError, RawPage
from ohae.corpora.scrape.robots import RobotRules
from ohae.corpora.scrape.settings import ScrapeSettings
from ohae.corpora.scrape.transport import Transport
from ohae.errors import OhaeError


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
